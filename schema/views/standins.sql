-- Stand-ins with the columns of views that scope.sql and counting.sql define
-- last. Creating a view binds every view below it, and that time is part of
-- each first load.

create or replace view labelled_records as
select *, '' as cohort, '' as topic, true as needs_fresh, '' as cluster_id, true as is_bare_search, '' as setup,
    true as is_listed, true as is_studied, true as passes_filters, '' as split
from records;
create or replace view branch_copies as select '' as record_id;
create or replace view counted_engines as select '' as engine;
