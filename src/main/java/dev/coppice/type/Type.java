package dev.coppice.type;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A type is one of GoogleSQL's scalars, arrays or structs. Each {@link ScalarType} names the Java class of its values. An array's or a struct's value is an
 * unmodifiable {@code List} that may hold nulls, and SQL's NULL is Java's.
 */
public sealed interface Type extends Serializable permits ScalarType, ArrayType, StructType {

    /** The type as it is written in SQL, such as {@code ARRAY<STRUCT<a INT64>>}. */
    String sql();

    /** Whether the types differ at most in the names of struct fields. */
    boolean isEquivalentTo(Type other);

    /** BigQuery's logical size of the scalars in a value that a path of field indexes leads to, through arrays too. */
    long logicalBytes(@Nullable Object value, List<Integer> fieldPath);

    /** Whether values can be sorted and compared with {@code <}. */
    default boolean isOrderable() {
        return false;
    }
}
