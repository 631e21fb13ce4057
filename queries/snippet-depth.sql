-- title: How much text does a result carry, and does the model still fetch pages?
-- grain: one row per engine and setup
-- order: 310
-- engines: each
-- private: setup account
-- caveat: A setup is the account of a self-hosted engine. Lengths are in characters, over the results that have text.
-- caveat: The fetch rate is of complete answers whose searches the capture shows. A bare search has none, and some
--   engines have no tool to fetch with.
-- empty: No turn in scope has a result list.
with listed as (
    select split, engine, setup, cluster_id, record_id, status, is_bare_search
    from records_in_scope
    where has_result_list
),

lengths as (
    select split, engine, setup, count(*) as results, count(snippet) as with_text,
        round(avg(length(snippet)), 1) as mean_characters, median(length(snippet)) as median_characters
    from sources
    join listed using (record_id)
    where rank is not null
    group by all
),

searching_answers as (
    select split, engine, setup, cluster_id, record_id, count_if(kind = 'open') as opens
    from queries
    join listed using (record_id)
    where status = 'complete' and not is_bare_search
    group by all
    having bool_or(kind = 'search')
),

by_prompt as (
    select split, engine, setup, cluster_id, count(*) as total, count_if(opens > 0) as hits, sum(opens) as opens
    from searching_answers
    group by all
),

fetches as (
    select split, engine, setup, sum(total) as answers, sum(hits) as with_fetch,
        rate(hits, total) as fetch_rate, rate_low(hits, total) as low, rate_high(hits, total) as high,
        round(sum(opens) / sum(total), 2) as fetches_per_answer
    from by_prompt
    group by split, engine, setup
)

select
    lengths.split, lengths.engine, lengths.setup, results, with_text, mean_characters, median_characters,
    coalesce(answers, 0) as answers, with_fetch, fetch_rate, low, high, fetches_per_answer
from lengths
left join fetches on lengths.split is not distinct from fetches.split
    and lengths.engine = fetches.engine and lengths.setup is not distinct from fetches.setup
order by lengths.split, lengths.engine, lengths.setup;
