-- title: What was measured?
-- grain: one row per engine
-- order: 10
-- engines: each
-- caveat: An answer is a turn that ran to its end. The search rate is of the answers whose capture can show a search, and the
--   citation rate is of the rated pages: those fetched for an answer with a result list.
with pages as (
    select record_id, count_if(is_fetched) as fetched, count_if(is_cited) as cited,
        count_if(is_fetched and is_cited is not null) as readable
    from sources
    group by record_id
),

searches as (
    select record_id, count(*) as searches from queries where kind = 'search' group by record_id
),

counted as materialized (
    select split, engine, account, cluster_id, prompt_key, model, asked_at, is_bare_search, fetched, cited, searches,
        if(is_bare_search, null, status) as turn_status,
        if(turn_status = 'complete', searched, null) as searched,
        if(turn_status = 'complete' and has_result_list, readable, 0) as rated
    from records_in_scope
    left join pages using (record_id)
    left join searches using (record_id)
),

by_prompt as (
    select split, engine, cluster_id, count(searched) as known, count(*) filter (searched) as searched,
        sum(rated) as rated, sum(if(rated > 0, cited, 0)) as rated_cited
    from counted
    group by all
),

rates as (
    select split, engine, sum(known) as search_known, sum(searched) as searched,
        rate(searched, known) as search_rate, rate_low(searched, known) as low, rate_high(searched, known) as high,
        sum(rated) as rated, sum(rated_cited) as rated_cited, count_if(rated > 0) as rated_prompts,
        rate(rated_cited, rated) as citation_rate,
        rate_low(rated_cited, rated) as citation_low, rate_high(rated_cited, rated) as citation_high
    from by_prompt
    group by split, engine
),

totals as (
    select split, engine,
        count(distinct account) as accounts,
        count(distinct prompt_key) as prompts,
        count(turn_status) as turns,
        count(*) filter (turn_status = 'complete') as answers,
        count(*) filter (turn_status = 'partial') as partial,
        count(*) filter (turn_status = 'failed') as failed,
        count(*) filter (is_bare_search) as bare_searches,
        coalesce(sum(searches), 0) as searches,
        coalesce(sum(fetched), 0) as fetched,
        if(count(fetched) = 0, 0, sum(cited)) as cited,
        min(asked_at)::date as first_day,
        max(asked_at)::date as last_day,
        array_to_string(list_sort(list(distinct model) filter (model is not null)), ', ') as models
    from counted
    group by split, engine
)

select
    totals.split, totals.engine, accounts, prompts, turns, answers, partial, failed, bare_searches, searches, fetched, cited,
    search_known, searched, search_rate, low, high,
    rated, rated_cited, citation_rate, citation_low, citation_high, rated_prompts, first_day, last_day, models
from totals
join rates on totals.split is not distinct from rates.split and totals.engine = rates.engine
order by totals.split, turns desc, totals.engine;
