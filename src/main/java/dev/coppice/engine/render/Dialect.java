package dev.coppice.engine.render;

import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Fold;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.plan.Expr;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Spells values and lists in one engine's SQL. Every argument of type String is SQL, and so is every result. */
public interface Dialect {
    /** A struct's fields are named by their place, so that no name that a user chose is ever written. */
    static String fieldName(int index) {
        return "f" + (index + 1);
    }

    static StructType structOf(List<? extends Expr> values) {
        return new StructType(values.stream()
                .map(value -> new StructType.Field("", value.type()))
                .toList());
    }

    /** The form in which this engine works out the call. */
    Template template(BoundCall call);

    /** The type in which values of this one are held. */
    String type(Type type);

    /** The one way in which a value enters a statement. */
    String literal(Type type, @Nullable Object value);

    /** Of at least one element. */
    String array(List<String> elements);

    String struct(List<String> fields);

    String field(String struct, int index);

    /** The body, in which each name stands for a value that is evaluated once. */
    String invoke(List<String> names, String body, List<String> values);

    String length(String list);

    /** NULL if the list is empty. */
    String first(String list);

    String slice(String list, long offset, long count);

    String transform(String list, String element, String value);

    /** @param value gives the new element from the old one's offset */
    String transform(String list, String element, String position, UnaryOperator<String> value);

    String filter(String list, String element, String condition);

    /** A stable sort, by keys that read the element. The list is a name. */
    String sort(String list, String element, List<OrderKey> keys);

    /** Whether {@link #aggregate} can apply the fold. */
    boolean canAggregate(Fold fold);

    /** A fold of a list of its first argument's values. Its other arguments are constants. */
    String aggregate(String list, Fold fold, List<String> constants);

    /** What follows a name and AS in a WITH clause, for a query that must run only once. */
    String materialized(String query);
}
