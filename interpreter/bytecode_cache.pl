:- module(bytecode_cache, []).

/** <module> A cache of compiled Prolog modules

Compiling janus, the libraries and the interpreter takes several times as long as starting Prolog.
This init file keeps each module as a QLF file in the directory `bytecode_cache(.)`, named by a
digest of the module's path and text and of Prolog's version. A module must therefore not depend on
term or goal expansions that another file of the interpreter defines.

Only built-in predicates are called here, since a library would have to be compiled first. The text
is ASCII and has no encoding/1 directive, which would load the index of the autoloader (25 ms).
*/

:- multifile user:prolog_load_file/2.

% The hook always fails, so Prolog then imports from the module, or compiles it if it is not loaded.
user:prolog_load_file(_:Spec, Options) :-
    memberchk(must_be_module(true), Options),
    catch(load_cached(Spec), error(_, _), true),
    fail.

load_cached(Spec) :-
    absolute_file_name(Spec, Source, [file_type(prolog), access(read)]),
    \+ source_file(Source),
    get_cache_file(Source, Cached),
    (   is_intact(Cached)
    ->  load_files(Cached, [imports([]), silent(true)])
    ;   compile_to_cache(Source, Cached)
    ).

get_cache_file(Source, Cached) :-
    user:file_search_path(bytecode_cache, Directory),
    hash_file(Source, Text),
    current_prolog_flag(version, Version),
    current_prolog_flag(home, Home),
    variant_sha1(source(Source, Text, Version, Home), Digest),
    atomic_list_concat([Directory, /, Digest, '.qlf'], Cached).

% Prolog can hang on a damaged QLF file, so an empty marker file is named by its checksum.
is_intact(Cached) :-
    exists_file(Cached),
    get_marker_file(Cached, Cached, Marker),
    exists_file(Marker).

get_marker_file(Cached, Content, Marker) :-
    hash_file(Content, Checksum),
    atomic_list_concat([Cached, Checksum], '.', Marker).

hash_file(File, Digest) :-
    setup_call_cleanup(
        open(File, read, Stream, [type(binary)]), read_string(Stream, _, Bytes), close(Stream)),
    variant_sha1(Bytes, Digest).

% Concurrent processes each write a file of their own, and rename it when it is complete.
compile_to_cache(Source, Cached) :-
    access_file(Cached, write),
    current_prolog_flag(pid, Process),
    get_time(Now),
    atomic_list_concat([Cached, Process, Now, partial], '.', Partial),
    statistics(errors, ErrorCount),
    load_files(Source, ['$qlf'(Partial), imports([]), silent(true)]),
    (   statistics(errors, ErrorCount)
    ->  get_marker_file(Cached, Partial, Marker),
        open(Marker, write, Stream),
        close(Stream),
        rename_file(Partial, Cached)
    ;   delete_file(Partial)
    ).
