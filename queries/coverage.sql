-- title: Which fields does each period, account and kind of input carry?
-- grain: one row per month, account, engine and kind of input
-- order: 210
-- engines: each
-- caveat: Each column counts the turns that have the field. A gap may lie in the capture, not in what the assistant did.
-- caveat: The prompt-grid report shows which account has not asked which prompt.
-- note: select format('{:,} of the {:,} pairs of an account and a listed prompt have no answer.', cells - filled, cells)
--   from (select count(distinct account) * (select count(*) from prompts where passes_filter(topic, getvariable('topic'))) as cells,
--     count(distinct (account, prompt_key)) filter (is_listed and status = 'complete') as filled from turns)
--   where filled < cells
with inputs as (
    select record_id, array_to_string(list_sort(list_distinct(list(shape))), ' + ') as input
    from record_files
    group by record_id
),

pages as (
    select record_id, count(result_source) as pipelines, count(ref_type) as channels,
        count(snippet) as snippets, count(published_at) as dates, count_if(is_cited) as cited
    from sources
    group by record_id
),

fields as materialized (
    select record_id, split, strftime(asked_at, '%Y-%m') as month, account, engine, status, searched, has_result_list,
        prompt_key is not null as has_prompt, model is not null as has_model,
        turn_use_case is not null as has_use_case, reasoning is not null as has_reasoning
    from records_in_scope
)

select
    split, month, account, engine, input,
    count(*) as turns,
    count(*) filter (status = 'complete') as complete,
    count(*) filter (has_prompt) as with_prompt,
    count(*) filter (has_model) as with_model,
    count(*) filter (has_use_case) as with_use_case,
    count(*) filter (has_reasoning) as with_reasoning,
    count(searched) as search_known,
    count(*) filter (searched) as searched,
    count(commands.record_id) as with_commands,
    count(*) filter (has_result_list) as with_results,
    count(*) filter (cited > 0) as with_citations,
    count(*) filter (pipelines > 0) as with_pipelines,
    count(*) filter (channels > 0) as with_channels,
    count(*) filter (snippets > 0) as with_snippets,
    count(*) filter (dates > 0) as with_page_dates
from fields
left join inputs using (record_id)
left join pages using (record_id)
left join (select distinct record_id from queries) as commands using (record_id)
group by all
order by split, month, account, engine, input;
