-- Each term of the study, defined once. Every statement must replace its
-- earlier self: the file is run again whenever it changes.

create or replace view records_in_scope as
select *, null::varchar as split from records;
