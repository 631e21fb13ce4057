-- title: Which names do answers bring up that neither the prompt nor the brand list has?
-- grain: one row per name
-- order: 190
-- private: name claim
-- caveat: These are the entities that the engine itself marked, people and places among them. Add the brands to brands.csv to follow them.
-- empty: No complete answer in scope marked an entity that its prompt and the brand list lack.
with entities as (
    select record_id, name, category, plain_text(lower(name)) as folded
    from mentions
    where kind = 'entity'
        and folded not in (select plain_text(lower(unnest(list_prepend(brand, aliases)))) from brands)
)

select
    split,
    min(name) as name,
    min(category) as category,
    count(distinct record_id) as answers,
    count(distinct cluster_id) as prompts,
    count(distinct account) as accounts
from entities
join answers using (record_id)
where not coalesce(contains(plain_text(lower(prompt)), folded), false)
group by split, folded
qualify is_leading(row_number() over (partition by split order by prompts desc, count(distinct record_id) desc, folded))
order by split, prompts desc, answers desc, folded;
