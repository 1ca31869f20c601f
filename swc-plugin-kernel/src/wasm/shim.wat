;; Joins SWC's plugin interface to QuickJS, which runs main.ts. A file with no marker never starts it.
;; The build puts the bytecode in place of BYTECODE, and its length in place of BYTECODE_LENGTH.
(module
  (import "quickjs" "memory" (memory 1))
  (import "quickjs" "qjs_set_max_stack_size" (func $limitStack (param i32)))
  (import "quickjs" "_initialize" (func $initialize))
  (import "quickjs" "malloc" (func $malloc (param i32) (result i32)))
  (import "quickjs" "free" (func $free (param i32)))
  (import "quickjs" "qjs_init" (func $startEngine (result i32)))
  (import "quickjs" "qjs_set_gc_threshold" (func $collectAbove (param i32)))
  (import "quickjs" "qjs_eval_bytecode" (func $evaluate (param i32 i32) (result i32)))
  (import "quickjs" "qjs_call" (func $call (param i32 i32 i32 i32) (result i32)))
  (import "quickjs" "qjs_is_exception" (func $isException (param i32) (result i32)))
  (import "quickjs" "qjs_new_host_function" (func $newFunction (param i32 i32 i32) (result i32)))
  (import "quickjs" "qjs_new_number" (func $newNumber (param f64) (result i32)))
  (import "quickjs" "qjs_new_string" (func $newString (param i32 i32) (result i32)))
  (import "quickjs" "qjs_new_array_buffer" (func $newBuffer (param i32 i32) (result i32)))
  (import "quickjs" "qjs_is_array_buffer" (func $isBuffer (param i32) (result i32)))
  (import "quickjs" "qjs_get_array_buffer" (func $addressOf (param i32 i32) (result i32)))
  (import "quickjs" "qjs_get_float64" (func $numberOf (param i32) (result f64)))
  (import "quickjs" "qjs_get_string_len" (func $utf8Of (param i32 i32) (result i32)))

  (import "env" "__set_transform_plugin_core_pkg_diagnostics" (func $introduce (param i32 i32)))
  (import "env" "__set_transform_result" (func $setResult (param i32 i32)))
  (import "env" "__emit_diagnostics" (func $report (param i32 i32)))
  (import "env" "__get_transform_plugin_config" (func $options (param i32) (result i32)))
  (import "env" "__get_transform_context" (func $context (param i32 i32) (result i32)))
  (import "env" "__lookup_char_pos_source_map_proxy" (func $locate (param i32 i32 i32) (result i32)))
  (import "env" "__mark_fresh_proxy" (func $freshMark (param i32) (result i32)))
  (import "env" "__syntax_context_apply_mark_proxy" (func $applyMark (param i32 i32) (result i32)))
  (import "env" "__span_dummy_with_cmt_proxy" (func $freshPosition (result i32)))
  (import "env" "__add_pure_comment_proxy" (func $markPure (param i32)))
  (import "env" "__take_leading_comments_proxy" (func $takeLeading (param i32 i32) (result i32)))
  (import "env" "__take_trailing_comments_proxy" (func $takeTrailing (param i32 i32) (result i32)))
  (import "env" "__copy_comment_to_host_env" (func $holdComments (param i32 i32)))
  (import "env" "__add_leading_comments_proxy" (func $addLeading (param i32)))
  (import "env" "__add_trailing_comments_proxy" (func $addTrailing (param i32)))

  (import "wasi_snapshot_preview1" "path_filestat_get" (func $stat (param i32 i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "path_readlink" (func $readLink (param i32 i32 i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "path_open" (func $open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_readdir" (func $list (param i32 i32 i32 i64 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_close" (func $close (param i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))

  (data $bytecode "BYTECODE")
  ;; In CBOR: a version, a commit and features, which SWC only prints, and the schema's number.
  (data $identity "\84\69superstep\60\60\01")

  (global $scratch (mut i32) (i32.const 0))

  (func (export "__alloc") (param $size i32) (result i32) (call $malloc (local.get $size)))
  (func (export "__free") (param $at i32) (param i32) (result i32) (call $free (local.get $at)) (i32.const 0))

  (func (export "__get_transform_plugin_core_pkg_diag") (result i32)
    (local $at i32)
    (memory.init $identity (local.tee $at (call $malloc (i32.const 14))) (i32.const 0) (i32.const 14))
    (call $introduce (local.get $at) (i32.const 14))
    (i32.const 0))

  ;; Where the program starts: the first number of a tagged array whose first member is a span.
  ;; -1 if the tree does not start that way.
  (func $startOf (param $tree i32) (result i32)
    (local $head i32) (local $left i32) (local $value i32)
    (if (i32.or
          (i32.ne (i32.and (i32.load16_u (local.get $tree)) (i32.const 0xf0fc)) (i32.const 0x80c0))
          (i32.ne (i32.load8_u offset=2 (local.get $tree)) (i32.const 0x82)))
      (then (return (i32.const -1))))
    (local.set $head (i32.load8_u offset=3 (local.get $tree)))
    (if (i32.lt_u (local.get $head) (i32.const 24)) (then (return (local.get $head))))
    (if (i32.gt_u (local.get $head) (i32.const 26)) (then (return (i32.const -1))))
    (local.set $left (i32.shl (i32.const 1) (i32.sub (local.get $head) (i32.const 24))))
    (loop $bytes
      (local.set $value (i32.or (i32.shl (local.get $value) (i32.const 8)) (i32.load8_u offset=4 (local.get $tree))))
      (local.set $tree (i32.add (local.get $tree) (i32.const 1)))
      (br_if $bytes (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))
    (local.get $value))

  ;; Whether the text that the host last gave holds one of four words of four bytes.
  (func $holds (param $a i32) (param $b i32) (param $c i32) (param $d i32) (result i32)
    (local $at i32) (local $end i32) (local $word i32)
    (local.set $at (i32.load (global.get $scratch)))
    (local.set $end (i32.sub (i32.add (local.get $at) (i32.load offset=4 (global.get $scratch))) (i32.const 3)))
    (loop $bytes
      (local.set $word (i32.load (local.get $at)))
      (if (i32.or
            (i32.or (i32.eq (local.get $word) (local.get $a)) (i32.eq (local.get $word) (local.get $b)))
            (i32.or (i32.eq (local.get $word) (local.get $c)) (i32.eq (local.get $word) (local.get $d))))
        (then (return (i32.const 1))))
      (br_if $bytes (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 1))) (local.get $end))))
    (i32.const 0))

  ;; Whether the options hold "auto" or "dump", or the file at this position holds "@ker", "@dev", "@gpu" or "@for".
  (func $hasMarker (param $position i32) (result i32)
    (if (call $options (global.get $scratch))
      (then (if (call $holds (i32.const 0x6f747561) (i32.const 0x706d7564) (i32.const 0x6f747561) (i32.const 0x706d7564))
        (then (return (i32.const 1))))))
    (if (i32.eqz (call $locate (local.get $position) (i32.const 1) (global.get $scratch)))
      (then (return (i32.const 1))))
    (call $holds (i32.const 0x72656b40) (i32.const 0x76656440) (i32.const 0x75706740) (i32.const 0x726f6640)))

  (func (export "__transform_plugin_process_impl")
    (param $tree i32) (param $length i32) (param $unresolved i32) (param $comments i32) (result i32)
    (local $start i32) (local $code i32) (local $args i32) (local $main i32)
    (global.set $scratch (call $malloc (i32.const 8)))
    (local.set $start (call $startOf (local.get $tree)))
    (block $compile
      (br_if $compile (i32.eq (local.get $start) (i32.const -1)))
      ;; An empty program has no position.
      (if (local.get $start) (then (br_if $compile (call $hasMarker (local.get $start)))))
      (call $setResult (local.get $tree) (local.get $length))
      (return (i32.const 0)))

    (call $initialize)
    (drop (call $startEngine))
    ;; The instance serves one file, so collecting cycles would be wasted work.
    (call $collectAbove (i32.const 0x20000000))
    ;; QuickJS must find its stack full before SWC does, which would only trap.
    (call $limitStack (i32.const 400000))
    (local.set $code (call $malloc (i32.const BYTECODE_LENGTH)))
    (memory.init $bytecode (local.get $code) (i32.const 0) (i32.const BYTECODE_LENGTH))
    (local.set $main (call $evaluate (local.get $code) (i32.const BYTECODE_LENGTH)))
    (local.set $args (call $malloc (i32.const 16)))
    (i32.store (local.get $args) (call $newFunction (local.get $args) (i32.const 0) (i32.const 0)))
    (i32.store offset=4 (local.get $args) (call $newBuffer (local.get $tree) (local.get $length)))
    (i32.store offset=8 (local.get $args) (call $newNumber (f64.convert_i32_u (local.get $unresolved))))
    (i32.store offset=12 (local.get $args) (call $newNumber (f64.convert_i32_u (local.get $comments))))
    (if (call $isException (call $call (local.get $main) (local.get $main) (i32.const 4) (local.get $args)))
      (then (unreachable)))
    (i32.const 0))

  ;; An argument of the host function: a number, or the address of an ArrayBuffer's bytes.
  (func $word (param $args i32) (param $position i32) (result i32)
    (local $value i32)
    (local.set $value (i32.load (i32.add (local.get $args) (i32.shl (local.get $position) (i32.const 2)))))
    (if (result i32) (call $isBuffer (local.get $value))
      (then (call $addressOf (local.get $value) (global.get $scratch)))
      (else (i32.trunc_sat_f64_u (call $numberOf (local.get $value))))))

  ;; The calls that give a number, in the order of host.ts.
  (func $perform (param $operation i32) (param $a i32) (param $b i32) (param $c i32) (param $d i32) (result i32)
    (block $done (block $write (block $close (block $list (block $read (block $open (block $readLink (block $stat
    (block $addTrailing (block $addLeading (block $holdComments (block $takeTrailing (block $takeLeading
    (block $markPure (block $freshPosition (block $applyMark (block $freshMark (block $locate
    (block $context (block $options (block $report (block $setResult (block $address
      (br_table $address $setResult $report $options $context $locate $freshMark $applyMark $freshPosition
        $markPure $takeLeading $takeTrailing $holdComments $addLeading $addTrailing
        $stat $readLink $open $read $list $close $write $done (local.get $operation)))
      (return (local.get $a)))
      (call $setResult (local.get $a) (local.get $b)) (br $done))
      (call $report (local.get $a) (local.get $b)) (br $done))
      (return (call $options (local.get $a))))
      (return (call $context (local.get $b) (local.get $a))))
      (return (call $locate (local.get $b) (i32.const 1) (local.get $a))))
      (return (call $freshMark (local.get $a))))
      (return (call $applyMark (i32.const 0) (local.get $a))))
      (return (call $freshPosition)))
      (call $markPure (local.get $a)) (br $done))
      (return (call $takeLeading (local.get $b) (local.get $a))))
      (return (call $takeTrailing (local.get $b) (local.get $a))))
      (call $holdComments (local.get $a) (local.get $b)) (br $done))
      (call $addLeading (local.get $a)) (br $done))
      (call $addTrailing (local.get $a)) (br $done))
      ;; Descriptor 3 is the working directory. No call follows a link.
      (return (call $stat (i32.const 3) (i32.const 0) (local.get $a) (local.get $b) (local.get $c))))
      (return (call $readLink (i32.const 3) (local.get $a) (local.get $b) (local.get $c) (i32.const 4096) (local.get $d))))
      ;; The only rights are to read a file and a folder.
      (return (call $open (i32.const 3) (i32.const 0) (local.get $a) (local.get $b) (i32.const 0)
        (i64.const 0x4002) (i64.const 0) (i32.const 0) (local.get $c))))
      (return (call $read (local.get $a) (local.get $b) (i32.const 1) (local.get $c))))
      (return (call $list (local.get $a) (local.get $b) (local.get $c) (i64.const 0) (local.get $d))))
      (return (call $close (local.get $a))))
      (return (call $write (local.get $a) (local.get $b) (i32.const 1) (local.get $c))))
    (i32.const 0))

  ;; The one host function. It always gets five arguments, of which the first picks what it does.
  (func (export "host_call") (param i32 i32 i32 i32) (param $args i32) (result i32)
    (local $operation i32)
    (local.set $operation (call $word (local.get $args) (i32.const 0)))
    (if (i32.eq (local.get $operation) (i32.const 0)) (then
      (return (call $newBuffer
        (call $utf8Of (i32.load offset=4 (local.get $args)) (global.get $scratch))
        (i32.load (global.get $scratch))))))
    (if (i32.eq (local.get $operation) (i32.const 1)) (then
      (return (call $newString
        (i32.add (call $word (local.get $args) (i32.const 1)) (call $word (local.get $args) (i32.const 2)))
        (call $word (local.get $args) (i32.const 3))))))
    (if (i32.eq (local.get $operation) (i32.const 2)) (then
      (return (call $newBuffer (call $word (local.get $args) (i32.const 1)) (call $word (local.get $args) (i32.const 2))))))
    (call $newNumber (f64.convert_i32_u (call $perform
      (i32.sub (local.get $operation) (i32.const 3))
      (call $word (local.get $args) (i32.const 1))
      (call $word (local.get $args) (i32.const 2))
      (call $word (local.get $args) (i32.const 3))
      (call $word (local.get $args) (i32.const 4))))))

  ;; QuickJS asks for these, and the compiler needs none.
  (func (export "host_get_timezone_offset") (param i32 i32) (result i32) (i32.const 0))
  (func (export "host_interrupt") (result i32) (i32.const 0))
  (func (export "host_promise_rejection") (param i32 i32 i32))
  (func (export "host_module_normalize") (param i32 i32) (result i32) (i32.const 0))
  (func (export "host_module_load") (param i32 i32) (result i32) (i32.const 0))
)
