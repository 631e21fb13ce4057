-- title: How many results carry a date, and how old are they?
-- grain: one row per engine and setup
-- order: 320
-- engines: each
-- private: setup account
-- caveat: A setup is the account of a self-hosted engine. There a date at the start of the text counts too, and only
--   a chat shows whether the date reached the model.
-- caveat: Age is at the time of the search, so it needs a capture with times; with_age counts the results that have one.
-- empty: No turn in scope has a result list.
with results as (
    select split, engine, setup, cluster_id, published_at,
        date_diff('day', published_at, asked_at) as difference,
        -- Time zones put today's pages a day ahead; later dates are no publication dates.
        if(difference >= -1, greatest(difference, 0), null) as age
    from sources
    join records_in_scope using (record_id)
    where rank is not null
),

by_prompt as (
    select split, engine, setup, cluster_id, count(*) as total, count(published_at) as hits,
        list(age) filter (age is not null) as ages
    from results
    group by all
),

totals as (
    select split, engine, setup, sum(total) as results, sum(hits) as dated,
        rate(hits, total) as share, rate_low(hits, total) as low, rate_high(hits, total) as high,
        flatten(list(ages)) as ages
    from by_prompt
    group by split, engine, setup
)

select
    split, engine, setup, results, dated, share, low, high,
    len(ages) as with_age,
    list_median(ages) as median_age_days,
    list_aggregate(ages, 'quantile_disc', 0.9) as p90_age_days
from totals
order by split, engine, setup;
