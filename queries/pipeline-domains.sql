-- title: Which domains does each pipeline bring, and with how much text?
-- grain: one row per pipeline label and domain
-- order: 40
-- caveat: Snippet lengths are in characters, over the pages whose capture holds a snippet.
-- empty: No fetched page in scope has a pipeline label. ChatGPT sent labels only from about May to July 2026.
with labelled as not materialized (
    select *, length(snippet) as chars from fetched_pages where result_source is not null
),

ranking as materialized (
    select split, engine, result_source, domain,
        hash(split, engine, result_source, domain) as row_id,
        count(*) as sources, count_if(is_cited) as cited,
        round(avg(chars))::bigint as snippet_chars, max(chars) as longest_snippet,
        round(sum(sum(chars)) over pipeline / nullif(sum(count(chars)) over pipeline, 0))::bigint as pipeline_snippet_chars,
        max(max(chars)) over pipeline as pipeline_longest_snippet
    from labelled
    group by split, engine, result_source, domain
    window pipeline as (partition by split, engine, result_source)
    qualify is_leading(row_number() over (pipeline order by sources desc, domain))
),

-- The domains outside the ranking share one cell.
cells as materialized (
    select pipeline_id, cluster_id, if(row_id in (select row_id from ranking), row_id, null) as row_id, count(*) as pages
    from (
        select cluster_id, hash(split, engine, result_source) as pipeline_id, hash(split, engine, result_source, domain) as row_id
        from labelled)
    group by 1, 2, 3
),

prompt_totals as materialized (
    select pipeline_id, cluster_id, sum(pages) as all_pages from cells group by all
),

shares as (
    select row_id, any_value(whole).n::bigint as pipeline_sources,
        share(pages, whole) as share, share_low(pages, all_pages, whole) as low, share_high(pages, all_pages, whole) as high
    from cells
    join prompt_totals using (pipeline_id, cluster_id)
    join (select pipeline_id, cluster_sizes(all_pages) as whole from prompt_totals group by pipeline_id) using (pipeline_id)
    where row_id is not null
    group by row_id
)

select
    split, result_source, domain, sources, pipeline_sources, share, low, high, cited,
    snippet_chars, longest_snippet, pipeline_snippet_chars, pipeline_longest_snippet, engine
from ranking
join shares using (row_id)
order by split, engine, pipeline_sources desc, result_source, sources desc, domain;
