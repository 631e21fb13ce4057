-- title: Which pages are cited most?
-- grain: one row per page
-- order: 70
-- caveat: Counts are of turns. The citation rate counts only the rated ones: complete answers with a result list.
-- caveat: An engine that hides pages behind redirects, as Gemini does, gives each a new address every time; use domains for it.
-- empty: No turn in scope fetched or linked a page.
with most_cited as materialized (
    -- Grouping millions of pages is slow, so the citations alone first tell which of them can lead.
    select split, page, count(*) as cited
    from turn_pages
    where is_cited
    group by split, page
    qualify is_leading(rank() over (partition by split order by count(*) desc))
),

-- The rankings that have room for pages that were never cited.
unfilled as materialized (
    select splits.split
    from (select distinct split from turns) as splits
    left join most_cited on splits.split is not distinct from most_cited.split
    group by splits.split
    having is_leading(count(page) + 1)
),

candidates as (
    select page from most_cited
    union all
    select page from sources semi join (from turns semi join unfilled on turns.split is not distinct from unfilled.split) using (record_id)
),

by_prompt as (
    select split, page, cluster_id, min(title) as title, min(domain) as domain,
        count_if(is_fetched) as fetched, count_if(is_cited) as cited, count_if(is_linked) as linked,
        count_if(is_rated) as rated, count(*) filter (is_rated and is_cited) as rated_cited
    from turn_pages
    where (page in (from candidates)) is true -- as a plain semi join, DuckDB would hash every source
    group by all
)

select
    split, page, sum(fetched) as fetched, sum(cited) as cited, sum(linked) as linked, count(*) as prompts,
    sum(rated) as rated, sum(rated_cited) as rated_cited,
    rate(rated_cited, rated) as citation_rate, rate_low(rated_cited, rated) as low, rate_high(rated_cited, rated) as high,
    min(title) as title, min(domain) as domain
from by_prompt
group by split, page
qualify is_leading(row_number() over (partition by split order by sum(by_prompt.cited) desc, sum(by_prompt.fetched) desc, page))
order by split, cited desc, fetched desc, page;
