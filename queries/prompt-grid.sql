-- title: Which account has answered which prompt, and where are the holes?
-- grain: one row per prompt and account
-- order: 220
-- caveat: The grid has the listed prompts and those that two or more accounts asked. Prompts with the most holes come first.
-- empty: There is no prompt list, and no prompt was asked by two accounts. Load a prompts.csv with `citetrace ingest`.
-- note: select format('{:,} of the {:,} cells shown have no answer.', count_if(is_hole), count(*)) from result
with asked as materialized (
    select split, prompt_key, account, min(record_id) as record_id,
        count(*) as turns, count(*) filter (status = 'complete') as answers, max(asked_at)::date as last_day
    from turns
    group by all
),

grid_accounts as (
    select split, account from asked
    union
    -- A participant who has sent nothing yet is all holes.
    select null, account from accounts
    where lower(account) not in (select lower(account) from records) and exists (from asked)
        and coalesce(getvariable('split_by')::varchar, '') = ''
        and passes_filter(account, getvariable('account')) and passes_filter(cohort, getvariable('cohort'))
),

grid_prompts as (
    select split, prompt_key from asked where prompt_key is not null group by all having count(*) > 1
    union
    select split, prompt_key from prompts, (select distinct split from asked)
    where passes_filter(topic, getvariable('topic'))
        and (getvariable('split_by')::varchar is distinct from 'topic' or split is not distinct from topic)
),

leading_prompts as materialized (
    select grid_prompts.split, grid_prompts.prompt_key, min(record_id) as record_id,
        row_number() over (partition by grid_prompts.split order by count(*) filter (answers > 0), grid_prompts.prompt_key) as place
    from grid_prompts
    left join asked on grid_prompts.split is not distinct from asked.split and grid_prompts.prompt_key = asked.prompt_key
    group by grid_prompts.split, grid_prompts.prompt_key
    qualify is_leading(place)
)

select
    grid.split,
    coalesce(prompts.prompt, wording.prompt) as prompt,
    grid_accounts.account,
    prompts.topic,
    coalesce(asked.turns, 0) as turns,
    coalesce(asked.answers, 0) as answers,
    coalesce(asked.answers, 0) = 0 as is_hole,
    asked.last_day
from leading_prompts as grid
join grid_accounts on grid.split is not distinct from grid_accounts.split
left join asked on grid.split is not distinct from asked.split
    and grid.prompt_key = asked.prompt_key and grid_accounts.account = asked.account
left join prompts on grid.prompt_key = prompts.prompt_key
left join (select record_id, prompt from records semi join leading_prompts using (record_id)) as wording
    on grid.record_id = wording.record_id
order by grid.split, place, grid_accounts.account;
