-- title: Which prompts needed fresh facts and were answered without a search?
-- grain: one row per listed prompt
-- order: 120
-- caveat: Counts are of the answers whose capture can show a search.
-- empty: Every answer to a prompt that is marked needs_fresh searched, or prompts.csv marks none.
with by_prompt as (
    select split, prompt_key, count(searched) as answers, count(*) filter (not searched) as unsearched,
        string_agg(distinct turn_use_case, ', ' order by turn_use_case) filter (not searched) as use_cases,
        min(record_id) filter (not searched) as example_record
    from answers
    where needs_fresh
    group by all
)

select split, prompt, topic, answers, unsearched, use_cases, example_record
from by_prompt
join prompts using (prompt_key)
where unsearched > 0
qualify is_leading(row_number() over (partition by split order by unsearched desc, prompt))
order by split, unsearched desc, prompt;
