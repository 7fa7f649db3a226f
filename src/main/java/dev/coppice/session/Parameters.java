package dev.coppice.session;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.sql.function.UndeclaredParameters;
import dev.coppice.sql.plan.Expr.Literal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Binds a query's parameters to their values, by position or by a name that ignores letter case. */
public record Parameters(
        Map<String, Literal> named, List<Literal> positional, Optional<UndeclaredParameters> undeclaredParameters)
        implements LocalNames {
    public static final Parameters EMPTY = new Parameters(Map.of(), List.of());

    public Parameters {
        named = named.entrySet().stream()
                .collect(Collectors.toUnmodifiableMap(
                        entry -> Names.fold(entry.getKey()), Map.Entry::getValue, (first, second) -> {
                            throw CoppiceException.invalid("Two query parameters have the same name");
                        }));
        positional = List.copyOf(positional);
    }

    public Parameters(Map<String, Literal> named, List<Literal> positional) {
        this(named, positional, Optional.empty());
    }

    /** For a dry run, which may leave out all its parameters to be told their types. */
    public Parameters orDetecting(UndeclaredParameters found) {
        return equals(EMPTY) ? new Parameters(named, positional, Optional.of(found)) : this;
    }

    @Override
    public Optional<Literal> parameter(String name) {
        return Optional.ofNullable(named.get(Names.fold(name)));
    }

    @Override
    public Optional<Literal> parameter(int index) {
        return index < positional.size() ? Optional.of(positional.get(index)) : Optional.empty();
    }
}
