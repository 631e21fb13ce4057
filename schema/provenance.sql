-- Where each number came from, and which format the file is in.

create table files (
    file_id varchar not null,
    path varchar not null,
    account varchar not null,
    outcome varchar not null,
    content_hash varchar,
    bytes bigint,
    records integer not null,
    parser_version integer not null,
    loaded_at timestamp not null
);
comment on table files is 'One row per file or archive member offered. Offering the same content under the same account again adds no row.';
comment on column files.file_id is 'Identifies this reading of the file. Never NULL.';
comment on column files.path is 'The path as given; members follow their archive after a slash. Never NULL.';
comment on column files.account is 'The account that the file was loaded under. Never NULL.';
comment on column files.outcome is 'loaded, partial, rejected or skipped. Never NULL.';
comment on column files.content_hash is 'XXH3-128 of the bytes as stored. NULL when the file was not read to its end.';
comment on column files.bytes is 'Size as stored. NULL when content_hash is.';
comment on column files.records is 'Turns found in the file, whether or not they were new. Never NULL.';
comment on column files.parser_version is 'Version of the parser that read it. Never NULL.';
comment on column files.loaded_at is 'When it was read, in UTC. Never NULL.';

create table record_files (
    record_id varchar not null using compression uncompressed,
    file_id varchar not null using compression dictionary,
    entry integer,
    shape varchar not null using compression dictionary,
    copy_hash ubigint not null
);
comment on table record_files is 'One row per copy of a turn: the file and entry that gave it.';
comment on column record_files.record_id is 'The turn. Never NULL.';
comment on column record_files.file_id is 'The file. Never NULL.';
comment on column record_files.entry is 'The HAR entry, array element or line, from 1. NULL when the file is one document.';
comment on column record_files.shape is 'The kind of input, such as stream, conversation or slim export. Never NULL.';
comment on column record_files.copy_hash is 'Hash of the rows that this copy gave, so that an equal copy needs no merging. Never NULL.';

create table problems (
    file_id varchar not null,
    entry integer,
    kind varchar not null,
    message varchar not null,
    remedy varchar,
    occurrences integer not null
);
comment on table problems is 'One row per file and thing that went wrong or was not understood. Messages give places, never captured text.';
comment on column problems.file_id is 'The file. Never NULL.';
comment on column problems.entry is 'The first HAR entry, array element or line concerned, from 1. NULL for the whole file.';
comment on column problems.kind is 'loss (evidence is missing), drift (a shape this version does not know) or note (nothing was lost). Never NULL.';
comment on column problems.message is 'What happened. Never NULL.';
comment on column problems.remedy is 'What to do about it. NULL when nothing needs doing.';
comment on column problems.occurrences is 'How often it happened in the file. Never NULL.';

create table citetrace_format (
    format_version integer not null,
    views_hash varchar
);
comment on table citetrace_format is 'One row: the version of this file''s layout.';
comment on column citetrace_format.format_version is 'Rises when the tables change. Never NULL.';
comment on column citetrace_format.views_hash is 'Tells which definitions the stored views have, so that a newer program renews them. NULL before they are made.';
