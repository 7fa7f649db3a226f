package dev.coppice.engine.duckdb;

import dev.coppice.model.ScalarType;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.SqlFunction;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.plan.Expr;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in a function's {@link Template}. */
final class TemplateSql {
    private static final Pattern MARK = Pattern.compile("\\$(?:(\\d+)|x(\\d+)|\\*|java)");
    private static final Pattern LONE_MARK = Pattern.compile("\\$(x\\d+|java)");

    private final ExprSql expressions;
    private final JavaCalls calls;

    TemplateSql(ExprSql expressions, JavaCalls calls) {
        this.expressions = expressions;
        this.calls = calls;
    }

    String sql(BoundCall call, Template template, List<Expr> arguments) {
        // A Java body catches its own errors, which is much faster than TRY's second pass, one row at a time.
        boolean tries = call.safe()
                && !template.text().equals(Template.JAVA.text())
                && !call.function().is(SqlFunction.Trait.VOLATILE);
        return expressions.let(evaluatedFirst(template, arguments, tries), () -> {
            String sql = typed(fill(call, template, arguments), call, template);
            return tries ? "TRY(" + sql + ")" : sql;
        });
    }

    /** Those that would be written twice, could not stand in a lambda, or would have their own errors hidden. */
    private List<Expr> evaluatedFirst(Template template, List<Expr> arguments, boolean tries) {
        IdentityHashMap<Expr, Integer> uses = new IdentityHashMap<>();
        arguments.stream()
                .filter(argument -> !expressions.isCheap(argument))
                .forEach(argument -> uses.put(argument, 0));
        if (uses.isEmpty()) {
            return List.of();
        }
        MARK.matcher(template.text())
                .results()
                .forEach(mark -> marked(mark, template, arguments).forEach(expr -> count(expr, uses)));
        boolean always = tries || template.text().contains("lambda");
        List<Expr> first = new ArrayList<>();
        for (Expr argument : arguments) {
            Integer count = uses.remove(argument);
            if (count != null && (always || count > 1)) {
                first.add(argument);
            }
        }
        return first;
    }

    private static void count(Expr expr, IdentityHashMap<Expr, Integer> uses) {
        if (uses.computeIfPresent(expr, (argument, count) -> count + 1) == null) {
            expr.children().forEach(child -> count(child, uses));
        }
    }

    private static List<Expr> marked(MatchResult mark, Template template, List<Expr> arguments) {
        if (mark.group(1) != null) {
            return List.of(arguments.get(Integer.parseInt(mark.group(1)) - 1));
        }
        return mark.group(2) == null ? arguments : List.of(template.extras().get(Integer.parseInt(mark.group(2)) - 1));
    }

    private String fill(BoundCall call, Template template, List<Expr> arguments) {
        return MARK.matcher(template.text()).replaceAll(mark -> {
            String sql = mark.group().equals(Template.JAVA.text())
                    ? calls.sql(call, arguments, expressions::sql)
                    : expressions.list(marked(mark, template, arguments));
            // After a cast, a subscript would be read as part of the type.
            return Matcher.quoteReplacement(template.text().startsWith("[", mark.end()) ? "(" + sql + ")" : sql);
        });
    }

    private static String typed(String sql, BoundCall call, Template template) {
        if (LONE_MARK.matcher(template.text()).matches()) {
            return sql;
        }
        return call.type() == ScalarType.BOOL
                ? "(" + sql + ")"
                : "CAST(" + sql + " AS " + DuckDbTypes.name(call.type()) + ")";
    }
}
