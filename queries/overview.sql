-- title: What was measured?
-- grain: one row per engine
-- order: 10
-- engines: each
-- caveat: An answer is a turn that ran to its end. The search rate is of the answers whose capture can show a search.
with pages as (
    select record_id, count_if(is_fetched) as fetched, count_if(is_cited) as cited
    from sources
    group by record_id
),

searches as (
    select record_id, count(*) as searches from queries where kind = 'search' group by record_id
),

counted as materialized (
    select record_id, split, engine, account, cluster_id, prompt_key, model, asked_at, is_bare_search,
        if(is_bare_search, null, status) as status, if(status = 'complete' and not is_bare_search, searched, null) as searched
    from records_in_scope
),

search_rates as (
    select split, engine, sum(known) as search_known, sum(searched) as searched,
        rate(searched, known) as search_rate, rate_low(searched, known) as low, rate_high(searched, known) as high
    from (select split, engine, cluster_id, count(searched) as known, count(*) filter (searched) as searched from counted group by all)
    group by split, engine
),

totals as (
    select split, engine,
        count(distinct account) as accounts,
        count(distinct prompt_key) as prompts,
        count(status) as turns,
        count(*) filter (status = 'complete') as answers,
        count(*) filter (status = 'partial') as partial,
        count(*) filter (status = 'failed') as failed,
        count(*) filter (is_bare_search) as bare_searches,
        coalesce(sum(searches), 0) as searches,
        coalesce(sum(fetched), 0) as fetched,
        if(count(fetched) = 0, 0, sum(cited)) as cited,
        min(asked_at)::date as first_day,
        max(asked_at)::date as last_day,
        array_to_string(list_sort(list(distinct model) filter (model is not null)), ', ') as models
    from counted
    left join pages using (record_id)
    left join searches using (record_id)
    group by split, engine
)

select
    totals.split, totals.engine, accounts, prompts, turns, answers, partial, failed, bare_searches, searches, fetched, cited,
    search_known, searched, search_rate, low, high, first_day, last_day, models
from totals
join search_rates on totals.split is not distinct from search_rates.split and totals.engine = search_rates.engine
order by totals.split, turns desc, totals.engine;
