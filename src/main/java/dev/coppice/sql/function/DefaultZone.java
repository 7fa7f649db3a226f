package dev.coppice.sql.function;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.TimeZones;
import dev.coppice.type.Type;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The zone of {@code @@time_zone}. Analysis writes it into each call and cast that depends on one, so that to the pruner
 * and the engines a plan that names no zone is in UTC.
 */
public record DefaultZone(String name, ZoneId id) {
    public static final DefaultZone UTC = new DefaultZone("UTC", ZoneOffset.UTC);

    /** The last parameter of a function that depends on a zone. */
    public static final Parameter<ZoneId> PARAMETER =
            Family.STRING.orElse(UTC.name).as(TimeZones::parse);

    /** Reads a TIMESTAMP as CAST does, from text that may name a zone of its own. */
    public static final String READ_TIMESTAMP = "$READ_TIMESTAMP";

    public static DefaultZone named(String name) {
        return new DefaultZone(name, TimeZones.parse(name));
    }

    public Literal literal() {
        return Literal.of(name);
    }

    public boolean isUtc() {
        return id.normalized().equals(ZoneOffset.UTC);
    }

    /** A cast that the types allow. */
    public Expr cast(Expr value, Type to, boolean safe) {
        Type from = value.type();
        if (from.equals(to)) {
            return value;
        }
        if (isUtc() || !dependsOnZone(from, to)) {
            return new Expr.Cast(value, to, safe);
        }
        if (!(to instanceof ScalarType target)) {
            throw CoppiceException.notSupported("Casting a field of a STRUCT to or from TIMESTAMP outside UTC");
        }
        return new Expr.Call(
                from == ScalarType.STRING ? READ_TIMESTAMP : target.name(), List.of(value, literal()), to, safe);
    }

    private static boolean dependsOnZone(Type from, Type to) {
        return from instanceof StructType source && to instanceof StructType target
                ? IntStream.range(0, source.fields().size())
                        .anyMatch(i -> dependsOnZone(source.typeAt(i), target.typeAt(i)))
                : (from == ScalarType.TIMESTAMP) != (to == ScalarType.TIMESTAMP);
    }
}
