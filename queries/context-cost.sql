-- title: What do a search and a fetch cost in context?
-- grain: one row per engine, setup, kind of call and basis
-- order: 330
-- engines: each
-- private: setup account
-- caveat: Measured tokens are the rise in the server's prompt_tokens after one call. Estimated ones are four bytes of
--   output each, or a share of a rise that several calls caused.
-- caveat: The column fits is how many calls of the mean size fill an empty context; set its size with --context.
-- empty: No turn in scope holds a tool's output. Load chat logs with their requests, or an Open WebUI export.
select
    split, engine, setup,
    if(kind = 'open', 'fetch', kind) as kind,
    if(is_tokens_measured, 'measured', 'estimated') as basis,
    count(*) as calls,
    round(avg(result_tokens))::bigint as mean_tokens,
    round(median(result_tokens))::bigint as median_tokens,
    max(result_tokens) as max_tokens,
    coalesce(getvariable('context')::bigint, 262000) as context,
    (context * calls // nullif(sum(result_tokens), 0))::bigint as fits
from queries
join records_in_scope using (record_id)
where result_tokens is not null and kind in ('search', 'open')
group by split, engine, setup, queries.kind, is_tokens_measured
order by split, engine, setup, queries.kind desc, basis desc;
