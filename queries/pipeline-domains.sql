-- title: Which domains does each pipeline bring, and with how much text?
-- grain: one row per pipeline label and domain
-- order: 40
-- caveat: Snippet lengths are in characters, over the pages whose capture holds a snippet.
-- empty: No fetched page in scope has a pipeline label. ChatGPT sent labels only from about May to July 2026.
with cells as materialized (
    select split, engine, result_source, domain, cluster_id,
        count(*) as pages, count_if(is_cited) as cited,
        count(chars) as snippets, sum(chars) as chars, max(chars) as longest
    from (select *, length(snippet) as chars from fetched_pages where result_source is not null)
    group by all
),

prompt_totals as materialized (
    select split, engine, result_source, cluster_id,
        sum(pages) as all_pages, sum(snippets) as snippets, sum(chars) as chars, max(longest) as longest
    from cells
    group by all
),

pipelines as (
    select split, engine, result_source, cluster_sizes(all_pages) as whole,
        sum(chars) / nullif(sum(snippets), 0) as pipeline_snippet_chars, max(longest) as pipeline_longest_snippet
    from prompt_totals
    group by split, engine, result_source
),

leading_domains as (
    select split, engine, result_source, domain
    from cells
    group by split, engine, result_source, domain
    qualify is_leading(row_number() over (partition by split, engine, result_source order by sum(pages) desc, domain))
)

select
    cells.split, cells.result_source, cells.domain,
    sum(pages) as sources,
    any_value(whole).n::bigint as pipeline_sources,
    share(pages, whole) as share,
    share_low(pages, all_pages, whole) as low,
    share_high(pages, all_pages, whole) as high,
    sum(cited) as cited,
    round(sum(cells.chars) / nullif(sum(cells.snippets), 0))::bigint as snippet_chars,
    max(cells.longest) as longest_snippet,
    round(any_value(pipeline_snippet_chars))::bigint as pipeline_snippet_chars,
    any_value(pipeline_longest_snippet) as pipeline_longest_snippet,
    cells.engine
from cells
semi join leading_domains as l on cells.split is not distinct from l.split and cells.engine = l.engine
    and cells.result_source = l.result_source and cells.domain is not distinct from l.domain
join prompt_totals as t on cells.split is not distinct from t.split and cells.engine = t.engine
    and cells.result_source = t.result_source and cells.cluster_id = t.cluster_id
join pipelines as p on cells.split is not distinct from p.split and cells.engine = p.engine and cells.result_source = p.result_source
group by cells.split, cells.engine, cells.result_source, cells.domain
order by cells.split, cells.engine, pipeline_sources desc, cells.result_source, sources desc, cells.domain;
