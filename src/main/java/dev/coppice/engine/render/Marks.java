package dev.coppice.engine.render;

import dev.coppice.sql.function.Template;
import dev.coppice.sql.plan.Expr;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills the marks in a function's {@link Template} with the arguments that they stand for. */
public record Marks(Template template, List<Expr> arguments) {
    private static final Pattern MARK = Pattern.compile("\\$(?:(\\d+)|x(\\d+)|\\*|java)");
    private static final Pattern LONE_MARK = Pattern.compile("\\$(x\\d+|java)");

    public boolean isJava() {
        return template.text().equals(Template.JAVA.text());
    }

    /** The arguments, of those that pass the test, which would be written at least so many times. */
    public List<Expr> written(int times, Predicate<Expr> test) {
        IdentityHashMap<Expr, Integer> uses = new IdentityHashMap<>();
        arguments.stream().filter(test).forEach(argument -> uses.put(argument, 0));
        if (uses.isEmpty()) {
            return List.of();
        }
        MARK.matcher(template.text()).results().forEach(mark -> marked(mark).forEach(expr -> count(expr, uses)));
        List<Expr> found = new ArrayList<>();
        for (Expr argument : arguments) {
            Integer count = uses.remove(argument);
            if (count != null && count >= times) {
                found.add(argument);
            }
        }
        return found;
    }

    private static void count(Expr expr, IdentityHashMap<Expr, Integer> uses) {
        if (uses.computeIfPresent(expr, (argument, count) -> count + 1) == null) {
            expr.children().forEach(child -> count(child, uses));
        }
    }

    private List<Expr> marked(MatchResult mark) {
        if (mark.group(1) != null) {
            return List.of(arguments.get(Integer.parseInt(mark.group(1)) - 1));
        }
        return mark.group(2) == null ? arguments : List.of(template.extras().get(Integer.parseInt(mark.group(2)) - 1));
    }

    /** The template with its marks replaced, as a value of the type. */
    public String fill(Type type, ExprSql expressions, Supplier<String> javaCall) {
        String filled = MARK.matcher(template.text()).replaceAll(mark -> {
            String sql = mark.group().equals(Template.JAVA.text()) ? javaCall.get() : expressions.list(marked(mark));
            // After a cast, a subscript would be read as part of the type.
            return Matcher.quoteReplacement(template.text().startsWith("[", mark.end()) ? "(" + sql + ")" : sql);
        });
        if (LONE_MARK.matcher(template.text()).matches()) {
            return filled;
        }
        return type == ScalarType.BOOL
                ? "(" + filled + ")"
                : "CAST(" + filled + " AS " + expressions.syntax().type(type) + ")";
    }
}
