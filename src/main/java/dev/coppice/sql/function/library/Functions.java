package dev.coppice.sql.function.library;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.function.Property;
import dev.coppice.sql.function.SqlFunction;
import dev.coppice.sql.function.SqlFunction.Resolved;
import dev.coppice.sql.function.Transform;
import dev.coppice.sql.function.calendar.CalendarArithmetic;
import dev.coppice.sql.function.calendar.CalendarConstructors;
import dev.coppice.sql.function.calendar.CalendarFormatting;
import dev.coppice.sql.function.calendar.IntervalFunctions;
import dev.coppice.sql.function.json.JsonBuilders;
import dev.coppice.sql.function.json.JsonConverters;
import dev.coppice.sql.function.json.JsonExtractors;
import dev.coppice.sql.function.text.EncodingFunctions;
import dev.coppice.sql.function.text.FormatFunctions;
import dev.coppice.sql.function.text.RegexFunctions;
import dev.coppice.sql.function.text.StringFunctions;
import dev.coppice.sql.function.text.UnicodeFunctions;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** This finds every built-in function and operator by its name, and so the declaration behind a call in a plan. */
public final class Functions {
    private static final Pattern UNSUPPORTED = Pattern.compile("(ST|S2|RANGE|KLL_QUANTILES|DLP|TF)_\\w+"
            + "|(ML|AI|AEAD|KEYS|HLL_COUNT|KLL_QUANTILES|OBJ|VECTOR_INDEX)\\.\\w+|DETERMINISTIC_(EN|DE)CRYPT\\w*"
            + "|RANGE|GENERATE_RANGE_ARRAY|SEARCH|VECTOR_SEARCH|TEXT_ANALYZE|BAG_OF_WORDS|EXTERNAL_QUERY"
            + "|EXTERNAL_OBJECT_TRANSFORM|GAP_FILL");

    private static final List<Family> FAMILIES = declareFamilies();
    private static final Map<String, SqlFunction> BY_NAME = index();

    private Functions() {}

    private static List<Family> declareFamilies() {
        List<Family> families = new ArrayList<>(CoreFamilies.all());
        families.addAll(List.of(
                new StringFunctions(),
                new UnicodeFunctions(),
                new RegexFunctions(),
                new FormatFunctions(),
                new EncodingFunctions(),
                new CalendarConstructors(),
                new CalendarArithmetic(),
                new CalendarFormatting(),
                new IntervalFunctions(),
                new ArrayFunctions(),
                new JsonExtractors(),
                new JsonConverters(),
                new JsonBuilders(),
                new NetFunctions(),
                new UtilityFunctions()));
        return List.copyOf(families);
    }

    private static Map<String, SqlFunction> index() {
        Map<String, SqlFunction> byName = new HashMap<>();
        for (Family family : FAMILIES) {
            for (SqlFunction function : family.functions()) {
                SqlFunction earlier = byName.putIfAbsent(function.name(), function);
                if (earlier != null) {
                    earlier.absorb(function);
                }
                function.aliases().forEach(alias -> byName.put(alias, function));
            }
        }
        return byName;
    }

    /** The function with this name or alias in any letter case, such as {@code net.host}, with no SAFE prefix. */
    public static Optional<SqlFunction> find(String name) {
        return Optional.ofNullable(BY_NAME.get(name.toUpperCase(Locale.ROOT)));
    }

    /** A function that is known to be declared, such as an operator or one that a plan calls. */
    public static SqlFunction get(String name) {
        return find(name).orElseThrow(() -> new IllegalArgumentException("No function is declared as " + name));
    }

    /** The error for a name that is neither built in nor a user's. It tells BigQuery's own functions from slips. */
    public static CoppiceException notFound(String name) {
        String upper = name.toUpperCase(Locale.ROOT);
        return UNSUPPORTED.matcher(upper).matches()
                ? CoppiceException.notSupported("The function " + upper)
                : CoppiceException.invalidQuery("Function not found: " + name);
    }

    public static List<Family> families() {
        return FAMILIES;
    }

    /** A call that the program composes, of a function that is not rewritten. The arguments are coerced. */
    public static Expr.Call call(String name, Expr... arguments) {
        SqlFunction function = get(name);
        Resolved resolved =
                function.resolve(Arrays.stream(arguments).map(Operand::of).toList());
        return new Expr.Call(function.name(), resolved.arguments(), resolved.type());
    }

    public static BoundCall bind(Expr.Call call) {
        return get(call.function()).bind(new Resolved(call.arguments(), call.type()), call.safe(), null);
    }

    public static BoundCall bind(AggregateCall call) {
        return get(call.function())
                .bind(new Resolved(call.arguments(), call.column().type()), call.safe(), call);
    }

    public static boolean is(Expr.Call call, Property property) {
        return get(call.function()).is(property);
    }

    public static boolean is(AggregateCall call, Property property) {
        return get(call.function()).is(property);
    }

    public static Optional<Transform> transformOf(Expr.Call call) {
        return get(call.function()).property(Transform.class);
    }

    /** Whether this node itself may give two results for the same arguments, as RAND does. */
    public static boolean isVolatile(Expr expr) {
        return expr instanceof Expr.Call call && is(call, SqlFunction.Trait.VOLATILE);
    }
}
