package dev.coppice.sql.function;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers the query parameters that a dry run has no values for. Each is a NULL, of the type that its place asks for. */
public final class UndeclaredParameters {
    private final Map<String, Undeclared> named = new LinkedHashMap<>();
    private final Map<Integer, Undeclared> positional = new TreeMap<>();

    public static final class Undeclared {
        private final String name;
        private @Nullable Type type;

        private Undeclared(String name) {
            this.name = name;
        }

        /** Empty for a {@code ?}. */
        public String name() {
            return name;
        }

        public Type type() {
            return Objects.requireNonNullElse(type, ScalarType.INT64);
        }

        void useAs(Type wanted) {
            if (type != null && !type.isEquivalentTo(wanted)) {
                throw CoppiceException.invalidQuery("Undeclared parameter '" + (name.isEmpty() ? "?" : name)
                        + "' is used assuming different types (" + type.sql() + " vs " + wanted.sql() + ")");
            }
            type = wanted;
        }
    }

    public Operand named(String name) {
        return Operand.standingFor(named.computeIfAbsent(Names.fold(name), unused -> new Undeclared(name)));
    }

    public Operand positional(int index) {
        return Operand.standingFor(positional.computeIfAbsent(index, unused -> new Undeclared("")));
    }

    public List<Undeclared> list() {
        return Stream.concat(positional.values().stream(), named.values().stream())
                .toList();
    }
}
