-- The study's terms. None of these views multiplies rows.

create or replace view records_in_scope as
select * exclude (is_studied, passes_filters)
from labelled_records
anti join branch_copies using (record_id)
where passes_filters and is_studied;
comment on view records_in_scope is 'The records of every engine that the filters and the prompt list admit, each answer once. split holds the value of split_by.';

create or replace view turns as
from records_in_scope
where not is_bare_search and engine in (from counted_engines);
comment on view turns is 'The turns in scope of the counted engines, however they ended. Bare searches are not turns.';

create or replace view answers as
from turns where status = 'complete';
comment on view answers is 'The turns that ran to their end. Rates per answer are over these.';

create or replace view turn_pages as
select
    sources.*,
    turns.split, turns.cluster_id, turns.engine, turns.account, turns.asked_at,
    sources.is_fetched and sources.is_cited is not null and turns.status = 'complete' and turns.has_result_list as is_rated
from sources
join turns using (record_id);
comment on view turn_pages is 'One row per turn and page that it fetched or linked. is_rated marks those that citation rates count: fetched for an answer with a result list and readable citations.';

create or replace view fetched_pages as
from turn_pages where is_fetched;
comment on view fetched_pages is 'The rows of turn_pages that reached the model.';

-- The pages that lead a citation. A page may lead several, so use a semi join.
create or replace macro lead_pages() as table
select record_id, page from citations where role = 'lead';

-- True for an address that hides the page it leads to, as Gemini's do. Such pages
-- cannot be compared between answers; their domains can.
create or replace macro is_redirect(page, host) as host is null or not starts_with(page, host);

-- The amounts of money in a text, as digits.
create or replace macro amounts_in(text) as
list_transform(
    regexp_extract_all(lower(text), '(\p{Sc}|\b(usd|eur|gbp|chf|pln|rs\.?)) ?\d[\d.,]*|\d[\d.,]* ?(\p{Sc}|zł|(usd|eur|gbp|chf|pln|dollars?|euros?)\b)'),
    lambda amount: regexp_replace(amount, '\D', '', 'g'));

-- The Jaccard overlap of two lists without repeats; NULL when both are empty.
-- On lists as short as an answer's citations, list_intersect is several times slower.
create or replace macro overlap(a, b) as
len(list_filter(a, lambda item: list_contains(b, item)))
    / nullif(len(a) + len(list_filter(b, lambda item: not list_contains(a, item))), 0);

create or replace view answer_facts as
select
    answers.*,
    coalesce(pages.fetched, 0) as fetched,
    if(pages.fetched is null, if(answers.searched is not null, 0, null), pages.cited) as cited,
    answers.has_result_list and pages.cited is not null as is_rated,
    answers.record_id in (select record_id from personal_sources) as is_personalized
from answers
left join (
    select record_id, count(*) as fetched, sum(is_cited::integer)::bigint as cited
    from sources where is_fetched group by record_id
) as pages using (record_id);
comment on view answer_facts is 'One row per answer, with its counts of fetched and cited pages. cited is NULL where it cannot be known, and is_rated marks the answers that citation rates count.';
