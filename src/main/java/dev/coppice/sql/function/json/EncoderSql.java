package dev.coppice.sql.function.json;

import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Writes TO_JSON_STRING for DuckDB, where it is compact and of everyday scalars or structs of them. */
final class EncoderSql {
    // Escapes and keys make the text larger than a guard expects, so long ones are left to Java, which counts them.
    private static final int LONGEST_TYPE = 1000;
    private static final int LONGEST_STRINGS = 2000;

    private static final String IS_EXACT = " BETWEEN -9007199254740992 AND 9007199254740992";

    private final List<Expr> extras = new ArrayList<>();
    private final List<String> lengths = new ArrayList<>();

    private EncoderSql() {}

    static Template of(BoundCall call) {
        if (call.constant(1, Boolean.class).orElse(true)
                || call.argumentType(0).sql().length() > LONGEST_TYPE) {
            return Template.JAVA;
        }
        EncoderSql encoder = new EncoderSql();
        return encoder.value(call.argument(0)).map(encoder::template).orElse(Template.JAVA);
    }

    /** DuckDB writes an escape's digits as capitals, and does not escape the separators of lines. */
    private Template template(String text) {
        return new Template(
                lengths.isEmpty()
                        ? text
                        : "invoke(lambda j: CASE WHEN j IS NULL OR contains(j, '\\u') OR contains(j, chr(8232))"
                                + " OR contains(j, chr(8233)) THEN $java ELSE j END, CASE WHEN "
                                + String.join(" + ", lengths) + " <= " + LONGEST_STRINGS + " THEN " + text + " END)",
                extras);
    }

    private Optional<String> value(Expr value) {
        if (value.type() instanceof StructType struct) {
            return object(value, struct);
        }
        return value.type() instanceof ScalarType type
                ? scalar(value, type).map(text -> "coalesce(" + text + ", 'null')")
                : Optional.empty();
    }

    private Optional<String> object(Expr value, StructType type) {
        StringBuilder parts = new StringBuilder();
        for (int i = 0; i < type.fields().size(); i++) {
            String key =
                    JsonEncoder.text(ScalarType.STRING, type.fields().get(i).name(), false);
            Optional<String> field = value(new Expr.Field(value, i));
            if (field.isEmpty()) {
                return field;
            }
            parts.append(mark(Literal.of((i == 0 ? "{" : ",") + key + ":")) + ", " + field.get() + ", ");
        }
        return Optional.of("CASE WHEN " + mark(value) + " IS NULL THEN 'null' ELSE concat(" + parts
                + (parts.isEmpty() ? "'{}'" : "'}'") + ") END");
    }

    private Optional<String> scalar(Expr value, ScalarType type) {
        String it = mark(value);
        if (type == ScalarType.STRING || type == ScalarType.JSON) {
            lengths.add("coalesce(strlen(" + it + "), 0)");
        }
        return Optional.ofNullable(
                switch (type) {
                    case STRING -> "to_json(" + it + ")::VARCHAR";
                    case JSON -> it;
                    case BOOL -> text(value);
                    case INT64 ->
                        "CASE WHEN " + it + IS_EXACT + " THEN " + text(value) + " ELSE " + quoted(text(value)) + " END";
                    case NUMERIC ->
                        "invoke(lambda n: CASE WHEN NOT contains(n, '.') AND " + it + IS_EXACT + " THEN n ELSE "
                                + quoted("n") + " END, " + text(value) + ")";
                    case FLOAT64 ->
                        "CASE WHEN isfinite(" + it + ") THEN " + text(value) + " WHEN isnan(" + it
                                + ") THEN '\"NaN\"' WHEN " + it + " > 0 THEN '\"Infinity\"' WHEN " + it
                                + " < 0 THEN '\"-Infinity\"' END";
                    case DATE -> quoted(text(value));
                    case DATETIME -> quoted("replace(" + text(value) + ", ' ', 'T')");
                    case TIMESTAMP ->
                        "'\"' || replace(" + text(Expr.Cast.to(ScalarType.DATETIME, value)) + ", ' ', 'T') || 'Z\"'";
                    case BIGNUMERIC, BYTES, TIME, INTERVAL -> null;
                });
    }

    private static String quoted(String text) {
        return "'\"' || " + text + " || '\"'";
    }

    private String text(Expr value) {
        return mark(Expr.Cast.to(ScalarType.STRING, value));
    }

    private String mark(Expr extra) {
        extras.add(extra);
        return "$x" + extras.size();
    }
}
