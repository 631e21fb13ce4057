-- title: How many searches does each model run for one answer, and how far does it browse?
-- grain: one row per model
-- order: 130
-- caveat: Figures are over the answers whose capture holds their web commands (with_commands). Exports often show that a
--   turn searched, but not for what.
-- empty: No complete answer in scope searched the web.
with commands as (
    select record_id, max(round) as rounds,
        count_if(kind = 'search') as searches, count_if(kind = 'search' and site is not null) as site_searches,
        count_if(kind = 'open') as opens, count_if(kind = 'find') as finds, count_if(kind = 'click') as clicks,
        count_if(kind in ('image', 'product', 'local')) as others
    from queries
    group by record_id
    having max(round) is not null or count_if(kind <> 'image') > 0
)

select
    split,
    model,
    count(*) as searched,
    count(searches) as with_commands,
    sum(searches) as searches,
    avg(searches) as searches_per_answer,
    median(searches::integer) as median_searches,
    max(searches) as most_searches,
    avg(rounds) as rounds_per_answer,
    max(rounds) as most_rounds,
    sum(site_searches) as site_searches,
    sum(opens) as opens,
    sum(finds) as finds,
    sum(clicks) as clicks,
    sum(others) as other_commands
from answers
left join commands using (record_id)
where searched
group by split, model
order by split, searches_per_answer desc nulls last, model;
