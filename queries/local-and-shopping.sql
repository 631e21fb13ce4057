-- title: How often do answers show products, places and ads, and how many?
-- grain: one row per kind of item
-- order: 170
-- private: leaders search
-- caveat: The leaders are the merchants of products, and the names of places and advertisers, with their counts of items.
-- empty: No complete answer in scope showed a product, a place or an ad.
with items as materialized (
    select split, cluster_id, record_id, kind, if(kind = 'product', merchant, name) as seller, price, rating
    from mentions
    join answers using (record_id)
    where kind in ('product', 'place', 'ad')
),

prompt_totals as materialized (
    select split, cluster_id, count(*) as answers from answers group by all
),

wholes as (
    select split, cluster_sizes(answers) as whole from prompt_totals group by split
),

by_prompt as (
    select split, kind, cluster_id, count(*) as showing, sum(items) as items, max(items) as most_items,
        sum(priced) as priced, sum(rated) as rated, sum(ratings) as ratings
    from (
        select split, kind, cluster_id, record_id, count(*) as items, count(price) as priced, count(rating) as rated, sum(rating) as ratings
        from items
        group by all)
    group by all
),

leaders as (
    select split, kind, string_agg(format('{} ({})', seller, items), ', ' order by items desc, seller) as leaders
    from (
        select split, kind, seller, count(*) as items
        from items
        where seller is not null
        group by split, kind, seller
        qualify row_number() over (partition by split, kind order by count(*) desc, seller) <= 3)
    group by split, kind
)

select
    part.split, part.kind,
    any_value(whole).n::bigint as answers,
    sum(showing) as showing,
    share(showing, whole) as showing_rate,
    share_low(showing, answers, whole) as low,
    share_high(showing, answers, whole) as high,
    sum(items) as items,
    sum(items) / sum(showing) as items_per_answer,
    max(most_items) as most_items,
    sum(priced) as with_price,
    sum(rated) as with_rating,
    sum(ratings) / nullif(sum(rated), 0) as mean_rating,
    any_value(leaders) as leaders
from by_prompt as part
join prompt_totals on part.split is not distinct from prompt_totals.split and part.cluster_id = prompt_totals.cluster_id
join wholes on part.split is not distinct from wholes.split
left join leaders on part.split is not distinct from leaders.split and part.kind = leaders.kind
group by part.split, part.kind
order by part.split, showing desc, part.kind;
