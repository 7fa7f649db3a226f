package dev.coppice.sql.function.text;

import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;

/** Writes FORMAT as DuckDB's {@code printf}, where the format is a constant that means the same to both. */
final class PrintfSql {
    /** No guard measures a FORMAT, so long results are left to Java, which counts them. */
    private static final int LONGEST_FORMAT = 200;

    private static final int LONGEST_STRINGS = 1000;
    private static final String FLAGS = "%('|(\\+?0?|-)([1-9]\\d?)?)";

    private final StringBuilder format = new StringBuilder();
    private final List<String> values = new ArrayList<>();
    private final List<String> lengths = new ArrayList<>(List.of("0"));
    private final List<String> rareCases = new ArrayList<>();

    private PrintfSql() {}

    static Template of(BoundCall call) {
        return call.constant(0, String.class)
                .filter(format -> format.length() <= LONGEST_FORMAT && format.indexOf('\0') < 0)
                .map(format -> new PrintfSql().write(call, Printf.SPECIFIER.matcher(format)))
                .orElse(Template.JAVA);
    }

    private Template write(BoundCall call, Matcher found) {
        while (found.find()) {
            found.appendReplacement(format, "");
            int next = values.size() + 1;
            if (found.group().equals("%%")) {
                format.append("%%");
            } else if (next == call.arguments().size()
                    || !add(found.group(), call.argumentType(next), "$" + (next + 1))) {
                return Template.JAVA;
            }
        }
        if (values.isEmpty() || values.size() + 1 != call.arguments().size()) {
            return Template.JAVA;
        }
        rareCases.add(String.join(" + ", lengths) + " > " + LONGEST_STRINGS);
        return Template.of(
                "CASE WHEN " + String.join(" OR ", rareCases) + " THEN $java ELSE printf($x1, "
                        + String.join(", ", values) + ") END",
                Literal.of(found.appendTail(format).toString()));
    }

    /** Whether DuckDB can write the value so. */
    private boolean add(String specifier, Type type, String value) {
        if (type == ScalarType.NUMERIC && specifier.matches("%\\.\\df")) {
            // DuckDB would make a DOUBLE of it, and has no negative zero to round to.
            String decimals = specifier.substring(2, 3);
            rareCases.add("(" + value + " < 0 AND round(" + value + ", " + decimals + ") = 0)");
            format.append("%s");
            return values.add("round(" + value + ", " + decimals + ")::VARCHAR");
        }
        if (type == ScalarType.STRING && specifier.equals("%s")) {
            lengths.add("strlen(" + value + ")");
        } else if (type == ScalarType.FLOAT64 && specifier.matches(FLAGS + "(\\.\\d)?f")) {
            rareCases.add("abs(" + value + ") >= 1e15");
        } else if (type != ScalarType.INT64 || !specifier.matches(FLAGS + "d")) {
            return false;
        }
        format.append(specifier.replace('\'', ','));
        return values.add(value);
    }
}
