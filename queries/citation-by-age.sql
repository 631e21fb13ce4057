-- title: Are newer pages cited more?
-- grain: one row per band of page ages
-- order: 100
-- caveat: Age runs from the publication date that the engine gave to the prompt. Only pages in a result list count.
-- empty: No complete answer in scope has a result list, which a citation rate needs. Exports often hold none.
with aged as (
    select split, cluster_id, is_cited, (epoch_ms(asked_at) - epoch_ms(published_at)) / 86400000 as days
    from fetched_pages
    where is_rated and rank is not null
),

by_prompt as (
    -- A date up to a day ahead is today's in another time zone; a later one is wrong.
    select split, cluster_id,
        case when days is null or days < -1 then 6 when days < 7 then 1 when days < 30 then 2
            when days < 365 then 3 when days < 3 * 365 then 4 else 5 end as band,
        count(*) as fetched, count_if(is_cited) as cited
    from aged
    group by all
)

select
    split,
    ['under a week', 'a week to a month', 'a month to a year', '1 to 3 years', 'over 3 years', 'undated'][band] as age,
    sum(fetched) as fetched,
    sum(cited) as cited,
    rate(cited, fetched) as citation_rate,
    rate_low(cited, fetched) as low,
    rate_high(cited, fetched) as high,
    count(*) as prompts
from by_prompt
group by split, band
order by split, band;
