package dev.coppice.sql.function.library;

import dev.coppice.type.ScalarType;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The templates of CAST to and from STRING. An engine reads more forms than BigQuery does, and writes other ones. */
final class TextCasts {
    /** DuckDB writes the shortest digits, which are right unless there are 16. Exponents are left to Java. */
    static final String OF_FLOAT = "invoke(lambda t, size: CASE"
            + " WHEN size >= 1e15 OR (size < 1e-4 AND size > 0) THEN $java"
            + " WHEN ends_with(t, '.0') THEN t[:-3]"
            + " WHEN strlen(t) < 17 THEN t"
            + " WHEN strlen(t) - ($1 < 0)::INT - (size < 1e0)::INT - (size < 1e-1)::INT - (size < 1e-2)::INT"
            + " - (size < 1e-3)::INT = 17 THEN printf('%.17g', $1)"
            + " ELSE t END, $1::VARCHAR, abs($1))";

    /** A narrow decimal prints three times as fast, and so does this ladder beside {@code rtrim}. */
    static final String OF_NUMERIC = IntStream.iterate(8, zeros -> zeros > 0, zeros -> zeros - 1)
            .mapToObj(zeros -> " WHEN ends_with(t, '" + "0".repeat(zeros) + "') THEN t[:-" + (zeros + 1) + "]")
            .collect(Collectors.joining(
                    "",
                    "invoke(lambda t: CASE WHEN ends_with(t, '.000000000') THEN t[:-11]",
                    " ELSE t END, CASE WHEN $1 > -1000000000 AND $1 < 1000000000 THEN $1::DECIMAL(18,9)::VARCHAR"
                            + " ELSE $1::VARCHAR END)"));

    private static final String INTEGER = "-?\\d+";
    private static final String DECIMAL = "-?\\d{1,29}(\\.\\d{1,9})?";
    private static final String DAY = "[1-9]\\d{3}-\\d\\d-\\d\\d";
    private static final String TIME = "[ T]([01]\\d|2[0-3])(:[0-5]\\d){2}(\\.\\d{1,6})?";

    // No other text can be read. Java would make an error of each such row, only to drop it.
    private static final String LIKE_A_NUMBER =
            "(?i)[\\x00- ]*[-+]?([\\d.]+(e[-+]?\\d+)?|0x\\w+|inf\\w*|nan)[\\x00- ]*";
    private static final String LIKE_A_DATE = "(?s)\\d{4,5}-.*";

    private TextCasts() {}

    /** DuckDB drops all of a fraction's last zeros, and BigQuery drops them in threes. */
    static String ofTime(ScalarType from) {
        int point = from == ScalarType.TIME ? "00:00:00.".length() : "0000-00-00 00:00:00.".length();
        return ("invoke(lambda t: t || CASE WHEN strlen(t) - %1$s IN (1, 4) THEN '00%2$s'"
                        + " WHEN strlen(t) - %1$s IN (2, 5) THEN '0%2$s' ELSE '%2$s' END, $1::VARCHAR)")
                .formatted(point, from == ScalarType.TIMESTAMP ? "+00" : "");
    }

    /** What prints back as the same text is right, and that is quicker to find out than whether it has a form. */
    static String to(ScalarType to, boolean safe) {
        String number = otherwise(LIKE_A_NUMBER, safe);
        String date = otherwise(LIKE_A_DATE, safe);
        return switch (to) {
            case INT64 -> checked("BIGINT", "v::VARCHAR = $1 OR (v IS NOT NULL AND " + matches(INTEGER) + ")", number);
            case FLOAT64 ->
                checked("DOUBLE", "isfinite(v) AND NOT contains($1, '_') AND NOT contains($1, '+-')", number);
            case NUMERIC -> where(matches(DECIMAL), "DECIMAL(38,9)", number);
            case DATE -> checked("DATE", "strlen($1) = 10 AND v::VARCHAR = $1", date);
            case DATETIME -> where(matches(DAY + "(" + TIME + ")?"), "TIMESTAMP", date);
            case TIMESTAMP -> where(matches(DAY + "(" + TIME + "(Z| UTC|\\+00(:00)?)?)?"), "TIMESTAMP", date);
            case BOOL -> "CASE WHEN $1 IN ('true', 'false') THEN $1 = 'true' WHEN $1 IS NOT NULL THEN $java END";
            case BIGNUMERIC, STRING, BYTES, TIME, INTERVAL, JSON -> "$java";
        };
    }

    static String onSpark(ScalarType to) {
        return switch (to) {
            case INT64 -> onSpark(INTEGER, "BIGINT");
            case FLOAT64 -> onSpark("-?\\d{1,30}(\\.\\d+)?", "DOUBLE");
            case NUMERIC -> onSpark(DECIMAL, "DECIMAL(38,9)");
            case DATE -> onSpark(DAY, "DATE");
            case DATETIME -> onSpark(DAY + "(" + TIME + ")?", "TIMESTAMP_NTZ");
            case TIMESTAMP -> onSpark(DAY + "(" + TIME + ")?", "TIMESTAMP");
            case BOOL, BIGNUMERIC, STRING, BYTES, TIME, INTERVAL, JSON -> "$java";
        };
    }

    private static String onSpark(String form, String type) {
        return where("$1 RLIKE r'\\A" + form + "\\z'", type, "$java");
    }

    private static String where(String hasForm, String type, String otherwise) {
        return "coalesce(CASE WHEN " + hasForm + " THEN TRY_CAST($1 AS " + type + ") END, " + otherwise + ")";
    }

    private static String checked(String type, String isRight, String otherwise) {
        return "invoke(lambda v: CASE WHEN " + isRight + " THEN v ELSE " + otherwise + " END, TRY_CAST($1 AS " + type
                + "))";
    }

    private static String otherwise(String likeness, boolean safe) {
        return "CASE WHEN " + (safe ? matches(likeness) : "$1 IS NOT NULL") + " THEN $java END";
    }

    private static String matches(String form) {
        return "regexp_full_match($1, '" + form + "')";
    }
}
