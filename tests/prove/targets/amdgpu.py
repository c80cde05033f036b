"""What GCN's instructions do in one lane, where a mask is a bool, after AMD's manuals."""
from rules.meanings import MEANINGS, Meaning, word
from rules.queries import Query
from targets import terms
from targets.terms import bits, saturated

ONES = word(2 ** 32 - 1)


def total(name: str, *operands: str) -> str:
    """One of the DAG's operations, on these operands and outside its domain too."""
    return MEANINGS[name].value.format(*operands)


def low_bits(value: str, count: int, width: int = 32) -> str:
    return f"((_ zero_extend {width - count}) {bits(value, 0, count)})"


def extracted(shift: str, offset: str, width: str) -> str:
    spare = f"(bvsub {word(32)} {total('umin', width, word(32))})"
    return f"(ite (= {width} {word(0)}) {word(0)} " \
           f"({shift} (bvshl ({shift} {{0}} {offset}) {spare}) {spare}))"


def wide_sum(function: str, carries: bool) -> str:
    carry = "(ite {2} (_ bv1 33) (_ bv0 33))" if carries else "(_ bv0 33)"
    return f"({function} ({function} (concat #b0 {{0}}) (concat #b0 {{1}})) {carry})"


def to_short(value: str, is_signed: bool) -> str:
    if is_signed:
        return bits(total("imin", total("imax", value, word(0xffff8000)), word(0x7fff)), 0, 16)
    return bits(total("umin", value, word(0xffff)), 0, 16)


def median(least: str, greatest: str) -> str:
    return f"({greatest} ({least} {{0}} {{1}}) ({least} ({greatest} {{0}} {{1}}) {{2}}))"


PRELUDE = terms.PRELUDE + "".join(
    f"(define-fun {name} ((a (_ BitVec 32)) (b (_ BitVec 32))) (_ BitVec 32) "
    f"{total(name, 'a', 'b')})" for name in ("imin", "imax", "umin", "umax")) + """
(define-fun precedes ((a Float32) (b Float32)) Bool
  (or (fp.lt a b) (and (fp.eq a b) (fp.isNegative a))))
(define-fun fmin ((a Float32) (b Float32)) Float32 (ite (or (fp.isNaN a) (precedes b a)) b a))
(define-fun fmax ((a Float32) (b Float32)) Float32 (ite (or (fp.isNaN a) (precedes a b)) b a))
(define-fun pick ((bytes (_ BitVec 64)) (index (_ BitVec 3))) (_ BitVec 8)
  ((_ extract 7 0) (bvlshr bytes (concat (_ bv0 58) index #b000))))
(declare-fun significand_F (Float32) Float32) (declare-fun exponent_F (Float32) (_ BitVec 32))
(declare-fun significand_D (Float64) Float64) (declare-fun exponent_D (Float64) (_ BitVec 32))"""

# By the number of their operands, the instructions that make a word from words.
ON_WORDS = [{
    "v_mov_b32 s_mov_b32": "{0}", "v_not_b32": "(bvnot {0})",
    "s_sext_i32_i8": f"((_ sign_extend 24) {bits('{0}', 0, 8)})",
    "s_sext_i32_i16": f"((_ sign_extend 16) {bits('{0}', 0, 16)})",
    "v_bfrev_b32 s_brev_b32": total("bit_reverse", "{0}"),
    "s_bcnt1_i32_b32": total("bit_count", "{0}"),
    "v_ffbl_b32 s_ff1_i32_b32": total("find_lsb", "{0}"),
    "v_ffbh_u32 s_flbit_i32_b32": total("count_zeros", "{0}"),
    "v_ffbh_i32": total("count_zeros", f"(ite (bvslt {{0}} {word(0)}) (bvnot {{0}}) {{0}})"),
}, {
    "v_add_u32 v_add_co_u32": "(bvadd {0} {1})", "v_sub_u32 v_sub_co_u32": "(bvsub {0} {1})",
    "v_mul_lo_u32": "(bvmul {0} {1})",
    "v_mul_hi_u32 s_mul_hi_u32": MEANINGS["umul_high"].value,
    "v_mul_hi_i32 s_mul_hi_i32": MEANINGS["imul_high"].value,
    "v_and_b32 s_and_b32": "(bvand {0} {1})", "v_or_b32 s_or_b32": "(bvor {0} {1})",
    "v_xor_b32": "(bvxor {0} {1})", "s_andn2_b32": "(bvand {0} (bvnot {1}))",
    "v_lshl_b32 s_lshl_b32": MEANINGS["ishl"].value, "v_lshr_b32": MEANINGS["ushr"].value,
    "v_ashr_i32": MEANINGS["ishr"].value,
    "v_bfm_b32 s_bfm_b32": total("ishl", f"(bvnot {total('ishl', ONES, '{0}')})", "{1}"),
    "v_bcnt_u32_b32": f"(bvadd {total('bit_count', '{0}')} {{1}})",
    "s_bfe_u32": extracted("bvlshr", low_bits("{1}", 5), low_bits(bits("{1}", 16, 7), 7)),
    "s_bfe_i32": extracted("bvashr", low_bits("{1}", 5), low_bits(bits("{1}", 16, 7), 7)),
    "v_cvt_pk_i16_i32": f"(concat {to_short('{1}', True)} {to_short('{0}', True)})",
    "v_cvt_pk_u16_u32": f"(concat {to_short('{1}', False)} {to_short('{0}', False)})",
}, {
    "v_bfi_b32": MEANINGS["bit_select"].value, "v_alignbit_b32": MEANINGS["funnel"].value,
    "v_bfe_u32": extracted("bvlshr", low_bits("{1}", 5), low_bits("{2}", 5)),
    "v_bfe_i32": extracted("bvashr", low_bits("{1}", 5), low_bits("{2}", 5)),
    "v_add3_u32": "(bvadd {0} {1} {2})", "v_or3_b32": "(bvor {0} {1} {2})",
    "v_xad_u32": "(bvadd (bvxor {0} {1}) {2})", "v_and_or_b32": "(bvor (bvand {0} {1}) {2})",
    "v_lshl_add_u32": f"(bvadd {MEANINGS['ishl'].value} {{2}})",
    "v_lshl_or_b32": f"(bvor {MEANINGS['ishl'].value} {{2}})",
    "v_add_lshl_u32": total("ishl", "(bvadd {0} {1})", "{2}"),
    "v_mad_u32_u24": f"(bvadd (bvmul {low_bits('{0}', 24)} {low_bits('{1}', 24)}) {{2}})",
    "v_sad_u32": "(bvadd (ite (bvugt {0} {1}) (bvsub {0} {1}) (bvsub {1} {0})) {2})",
}]
GCN = {name: Meaning("W" * count, "W", value) for count, table in enumerate(ON_WORDS, 1)
       for names, value in table.items() for name in names.split()}

GCN |= {
    "v_cndmask_b32": Meaning("WWB", "W", "(ite {2} {1} {0})"),
    "v_perm_b32": Meaning("WWW", "W", "(concat " + " ".join(
        f"(pick (concat {{0}} {{1}}) {bits('{2}', at, 3)})" for at in (24, 16, 8, 0)) + ")",
        f"(= (bvand {{2}} {word(0xf8f8f8f8)}) {word(0)})"),
    "v_mad_u64_u32": Meaning("WWQ", "Q", f"(bvadd (concat {MEANINGS['umul_high'].value} "
                             "(bvmul {0} {1})) {2})"),
    "s_and_b64": MEANINGS["band"], "s_or_b64": MEANINGS["bor"], "s_xor_b64": MEANINGS["bxor"],
    "s_andn2_b64": Meaning("BB", "B", "(and {0} (not {1}))"),
    "v_add_f64": MEANINGS["dadd"], "negated": MEANINGS["dneg"],
    "v_med3_f32": Meaning("FFF", "F", "(ite (or (fp.isNaN {0}) (fp.isNaN {1}) (fp.isNaN {2})) "
                          f"(fmin (fmin {{0}} {{1}}) {{2}}) {median('fmin', 'fmax')})"),
    **{f"v_cvt_f32_ubyte{byte}": Meaning("W", "F", total(
        "u2f", low_bits(bits("{0}", 8 * byte, 8), 8))) for byte in range(4)},
}

for name, function in ("add", "bvadd"), ("sub", "bvsub"):
    carrying = f"v_{name}{'c' if name == 'add' else 'b'}_co_u32"
    GCN[carrying] = Meaning("WWB", "W", bits(wide_sum(function, True), 0, 32))
    for instruction, operands in (f"v_{name}_co_u32", "WW"), (carrying, "WWB"):
        top = bits(wide_sum(function, "B" in operands), 32, 1)
        GCN[instruction + " carry"] = Meaning(operands, "B", f"(= {top} #b1)")
    for sign in "ui":
        GCN[f"v_{name}_{sign}32 clamp"] = Meaning("WW", "W", saturated(sign + name, 32))
        GCN[f"v_{name}_{sign}16 clamp"] = Meaning(
            "WW", "W", f"(concat #x0000 {saturated(sign + name, 16)})")
        GCN[f"v_pk_{name}_{sign}16 clamp"] = Meaning("WW", "W", terms.saturated_pair(sign + name))
    GCN[f"v_{name}_co_u32 clamp"] = GCN[f"v_{name}_u32 clamp"]

for name, function in ("lshl_b64", "bvshl"), ("lshr_b64", "bvlshr"), ("ashr_i64", "bvashr"):
    GCN["v_" + name] = Meaning("QW", "Q", f"({function} {{0}} {low_bits('{1}', 6, 64)})")

for sign, kind in ("i", "W"), ("u", "W"), ("f", "F"):
    for name in "min", "max":
        GCN[f"v_{name}_{sign}32"] = Meaning(kind * 2, kind, f"({sign}{name} {{0}} {{1}})")
        GCN[f"v_{name}3_{sign}32"] = Meaning(
            kind * 3, kind, f"({sign}{name} ({sign}{name} {{0}} {{1}}) {{2}})")
    GCN.setdefault(f"v_med3_{sign}32", Meaning("WWW", "W", median(sign + "min", sign + "max")))

for suffix, sign, operands in ("i32", "s", "WW"), ("u32", "u", "WW"), ("i64", "s", "QQ"):
    for name in "eq", "ne", "lt", "le", "gt", "ge":
        function = {"eq": "=", "ne": "distinct"}.get(name, f"bv{sign}{name}")
        GCN[f"v_cmp_{name}_{suffix}"] = Meaning(operands, "B", f"({function} {{0}} {{1}})")

# On finite numbers the two frexp instructions are C's by definition. gfx6's are right only there.
FINITE = "(not (or (fp.isNaN {0}) (fp.isInfinite {0})))"
for width, kind in (32, "F"), (64, "D"):
    for name, result, value in (
            ("mant", kind, f"(ite {FINITE} (significand_{kind} {{0}}) {{0}})"),
            ("exp_i32", "W", f"(ite {FINITE} (exponent_{kind} {{0}}) {word(0)})")):
        GCN[f"v_frexp_{name}_f{width}"] = Meaning(kind, result, value)
        GCN[f"v_frexp_{name}_f{width} gfx6"] = Meaning(kind, result, value, FINITE)
    GCN[f"v_cmp_class_f{width}"] = Meaning(kind + "W", "B", FINITE, f"(= {{1}} {word(0x1f8)})")

# Some have a twin that takes its first two sources the other way round.
for name, meaning in list(GCN.items()):
    stem, _, rest = name.removeprefix("v_").partition("_")
    if stem in ("sub", "subb", "lshl", "lshr", "ashr"):
        GCN[f"v_{stem}rev_{rest}"] = meaning._replace(
            operands=meaning.operands[1::-1] + meaning.operands[2:],
            value=meaning.value.format("{1}", "{0}", "{2}"))


class GcnQuery(Query):
    PRELUDE = PRELUDE
    # On this target a NaN gives way as either operand, and -0 is less than +0.
    MEANINGS = terms.DAG_MEANINGS | GCN | {"fmin": GCN["v_min_f32"], "fmax": GCN["v_max_f32"]}
