-- The invariants that keys would otherwise hold. A sound database gives no rows.

with children as (
    select 'sources' as child, record_id from sources
    union all select 'queries', record_id from queries
    union all select 'citations', record_id from citations
    union all select 'personal_sources', record_id from personal_sources
    union all select 'mentions', record_id from mentions
    union all select 'engine_failures', record_id from engine_failures
    union all select 'record_files', record_id from record_files
)

select 'a record is stored twice' as fault, record_id
from records group by record_id having count(*) > 1
union all
select distinct 'a row of ' || child || ' has no record', record_id
from children anti join records using (record_id)
union all
select 'a page is stored twice', record_id
from sources group by record_id, page having count(*) > 1
union all
select 'two commands share a position', record_id
from queries group by record_id, position having count(*) > 1
union all
select 'two citations share a position', record_id
from citations group by record_id, position having count(*) > 1
union all
select 'a citation has no cited source', record_id
from citations anti join (from sources where is_cited) using (record_id, page)
union all
select 'a cited source has no citation', record_id
from (from sources where is_cited) anti join citations using (record_id, page)
union all
select 'a listed, opened or cited page is not fetched', record_id
from sources where not is_fetched and (rank is not null or is_opened or is_cited)
union all
select 'a claim is not at its span', record_id
from citations join records using (record_id)
where answer is not null and claim is distinct from substring(answer, start_index + 1, end_index - start_index)
union all
select 'a copy has no file', record_id
from record_files anti join files using (file_id);
