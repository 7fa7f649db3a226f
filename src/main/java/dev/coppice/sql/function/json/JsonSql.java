package dev.coppice.sql.function.json;

import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.function.json.JsonPath.Dialect;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.ScalarType;
import java.util.Optional;

/**
 * DuckDB's templates for taking parts out of JSON. DuckDB spells numbers and escapes in its own way, and fails on malformed
 * text, so those cases go to Java. In each template {@code $1} is the document, and {@code $x1} the path. A call
 * from {@link SharedParses} finds its part at {@code $3[$4]}.
 */
final class JsonSql {
    /** A number of a document that DuckDB may spell otherwise, or that it alone takes for one. */
    private static final String ODD_NUMBER =
            "\\s*(-0([^.]|$)|-?(\\d+\\.\\d+0(\\D|$)|[\\d.]+[eE]|[\\d.]{17}|0\\.00000|(?i:nan|inf)))";

    private static final String ANY_ODD_NUMBER = "(^|[\\[,:])" + ODD_NUMBER;

    /** What DuckDB writes where canonical text has something else. */
    private static final String UNCANONICAL = "\\\\u|0\\.0000|\\d{16}\\.|\\de[-+]?\\d+([\\],}]|$)";

    private static final String IS_CANONICAL_NUMBER =
            "instr(v, '.') <= 16 AND NOT contains(v, 'e') AND NOT contains(v, '0.0000')";
    private static final String EXTRACTED = "CAST(json_extract($1, $x1) AS VARCHAR)";
    private static final String IS_UNREAD = "v IS NULL AND $1 <> ''";

    /** Java counts the memory that the elements of a longer array take. */
    private static final int LONGEST_ARRAY_BYTES = 2048;

    private JsonSql() {}

    static Template value(BoundCall call, Dialect dialect) {
        return pathOf(call, dialect)
                .map(path -> Template.of(
                        with(found(call, path), scalar(call, path)),
                        Literal.of(path.pointer()),
                        Literal.of(plainKey(path)
                                .map(key -> key + "\"\\s*:" + ODD_NUMBER)
                                .orElse(ANY_ODD_NUMBER))))
                .orElse(Template.JAVA);
    }

    /** The first character tells a value's kind, and numbers sort before all others but strings. */
    private static String scalar(BoundCall call, JsonPath path) {
        return "CASE WHEN starts_with(v, '\"')"
                + " THEN CASE WHEN contains(v, '\\') THEN json_extract_string(v, '$') ELSE v[2:-2] END"
                + " WHEN CASE WHEN v > ':' THEN v IN ('true', 'false') "
                + (isText(call) ? keepsSpelling(call, path) : "ELSE " + IS_CANONICAL_NUMBER) + " END THEN v"
                + " WHEN v < ':'" + (isText(call) ? " OR " + IS_UNREAD : "") + " THEN $java END";
    }

    /** The last branches of a CASE. */
    private static String keepsSpelling(BoundCall call, JsonPath path) {
        String isRight = call.function().name().equals(SharedParses.FLOAT_TEXT)
                ? "v >= '1' OR contains(v, '.')"
                : "v >= '1' AND NOT contains(v, '.') AND NOT contains(v, 'e')";
        // An escape could hide the key from the search.
        String isSearchable = plainKey(path).isPresent() ? "NOT contains($1, '\\u00') AND " : "";
        return "WHEN " + isRight + " OR v = '0' AND NOT contains($1, '-0') THEN true ELSE v IS NOT NULL AND "
                + isSearchable + "NOT regexp_matches($1, $x2)";
    }

    /** The last key, if it can be searched for as it is. */
    private static Optional<String> plainKey(JsonPath path) {
        return path.steps().isEmpty()
                ? Optional.empty()
                : Optional.of(path.last().key()).filter(key -> key.matches("[a-zA-Z_]\\w*"));
    }

    static Template query(BoundCall call, Dialect dialect) {
        return part(call, dialect, isText(call) ? "nullif(v, 'null')" : "v");
    }

    static Template queryArray(BoundCall call, Dialect dialect) {
        return part(call, dialect, array("CAST(json_extract(v, '$[*]') AS VARCHAR[])"));
    }

    static Template valueArray(BoundCall call, Dialect dialect) {
        return part(
                call,
                dialect,
                array("CASE WHEN contains(v, '{') OR contains(v[2:], '[') THEN $java"
                        + " ELSE json_extract_string(v, '$[*]') END"));
    }

    private static String array(String elements) {
        return "CASE WHEN strlen(v) > " + LONGEST_ARRAY_BYTES + " THEN $java WHEN starts_with(v, '[') THEN " + elements
                + " END";
    }

    /** For {@link SharedParses#PARTS}. */
    static String parts(BoundCall call) {
        String parts = "CAST(json_extract($1, [" + call.marks(2, ", ") + "]) AS VARCHAR[])";
        return isText(call) ? ifReadable(parts) : parts;
    }

    /** Unlike a path's index, a subscript finds no key of an object. */
    static Template element(BoundCall call) {
        return call.constant(1, Long.class)
                .filter(index -> index >= 0 && index <= Integer.MAX_VALUE)
                .map(index -> Template.of(with(EXTRACTED, canonical("v")), Literal.of("$[" + index + "]")))
                .orElse(Template.JAVA);
    }

    /** @param result SQL of {@code v}, the part's text */
    private static Template part(BoundCall call, Dialect dialect, String result) {
        String ofText = "CASE WHEN (" + IS_UNREAD + ") OR contains(v, '\\u')"
                + " OR (regexp_matches(v, '\\d[.e]|\\b0\\b|(?i:nan|inf)') AND regexp_matches($1, '" + ANY_ODD_NUMBER
                + "')) THEN $java ELSE " + result + " END";
        return pathOf(call, dialect)
                .map(path -> Template.of(
                        with(found(call, path), isText(call) ? ofText : canonical(result)), Literal.of(path.pointer())))
                .orElse(Template.JAVA);
    }

    private static String canonical(String result) {
        return "CASE WHEN regexp_matches(v, '" + UNCANONICAL + "') THEN $java ELSE " + result + " END";
    }

    /** The part as JSON. In a STRING a missing one counts as null, so that NULL means text that DuckDB has not read. */
    private static String found(BoundCall call, JsonPath path) {
        if (call.arguments().size() > 2) {
            return isText(call) ? "CASE WHEN $3 IS NOT NULL THEN coalesce($3[$4], 'null') END" : "$3[$4]";
        }
        String found = isText(call) ? ifReadable("coalesce(" + EXTRACTED + ", 'null')") : EXTRACTED;
        return path.steps().isEmpty()
                ? "CASE WHEN regexp_full_match($1, '\"[ !#-\\[\\]-~]*\"') THEN $1 ELSE " + found + " END"
                : found;
    }

    /** One failure makes TRY go through its chunk row by row, so it gets only what looks whole. The rest is parsed twice. */
    private static String ifReadable(String reading) {
        return "CASE WHEN contains($1, 'NaN') OR contains($1, 'Infinity') THEN NULL"
                + " WHEN starts_with($1, '{\"') AND ends_with($1, '}') THEN TRY(" + reading + ")"
                + " WHEN json_valid($1) THEN " + reading + " END";
    }

    private static String with(String value, String result) {
        return "invoke(lambda v: " + result + ", " + value + ")";
    }

    private static boolean isText(BoundCall call) {
        return call.argumentType(0) == ScalarType.STRING;
    }

    private static Optional<JsonPath> pathOf(BoundCall call, Dialect dialect) {
        return call.constant(1, String.class)
                .flatMap(text -> JsonPath.ifStrict(text, dialect))
                .filter(JsonPath::hasPointer);
    }
}
