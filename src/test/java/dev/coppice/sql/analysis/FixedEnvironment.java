package dev.coppice.sql.analysis;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.MemberId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.sql.analysis.expression.TypeResolver;
import dev.coppice.sql.analysis.scope.ChangeRequest;
import dev.coppice.sql.analysis.scope.ChangedRows;
import dev.coppice.sql.analysis.scope.Environment;
import dev.coppice.sql.function.DefaultZone;
import dev.coppice.sql.optimizer.JavaConstants;
import dev.coppice.sql.parse.SqlParser;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.StructType;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A world of a few empty tables and some functions, all in the dataset {@code p.d}. */
public final class FixedEnvironment implements Environment {
    private static final DatasetId DATASET = new DatasetId("p", "d");

    private final Map<String, Table> tables = new HashMap<>();
    private final Map<String, Routine> routines = new HashMap<>();

    /** The columns are written as the fields of a struct are. */
    public FixedEnvironment withTable(String name, String columns) {
        StructType row = (StructType) TypeResolver.of(SqlParser.type("STRUCT<" + columns + ">"));
        Schema schema = Schema.of(row.fields().stream()
                .map(field -> Column.of(0, field.name(), field.type()))
                .toList());
        tables.put(name, Table.of(DATASET.table(name), Definition.STORED, schema));
        return this;
    }

    /** Its one parameter is {@code x ANY TYPE}. */
    public FixedEnvironment withFunction(String name, String body) {
        List<Routine.Parameter> parameters = List.of(new Routine.Parameter("x", null, Routine.Mode.IN));
        routines.put(
                name,
                new Routine(
                        DATASET.routine(name), Routine.Kind.SCALAR_FUNCTION, parameters, null, body, "", now(), now()));
        return this;
    }

    @Override
    public Table table(List<String> path) {
        String name = path.get(path.size() - 1);
        return Optional.ofNullable(tables.get(name)).orElseThrow(() -> CoppiceException.notFound(DATASET.table(name)));
    }

    @Override
    public Table tableAt(List<String> path, Instant moment) {
        return table(path);
    }

    @Override
    public ChangedRows changes(List<String> path, ChangeRequest request) {
        return new ChangedRows(table(path).schema().columns(), List.of());
    }

    @Override
    public Literal evaluate(Expr constant) {
        return JavaConstants.evaluate(constant).orElseThrow();
    }

    @Override
    public Environment inZone(DefaultZone zone) {
        return this;
    }

    @Override
    public List<Table> tablesWithPrefix(List<String> path) {
        String prefix = path.get(path.size() - 1);
        List<Table> found = tables.values().stream()
                .filter(table -> table.id().table().startsWith(prefix))
                .toList();
        return found.isEmpty() ? List.of(table(path)) : found;
    }

    @Override
    public Optional<Routine> routine(List<String> path) {
        return Optional.ofNullable(routines.get(path.get(path.size() - 1)));
    }

    @Override
    public Environment inside(MemberId owner) {
        return this;
    }

    @Override
    public Optional<Literal> variable(String name) {
        return Optional.empty();
    }

    @Override
    public Optional<Literal> systemVariable(String name) {
        return Optional.empty();
    }

    /** Each parameter's value is its own name. */
    @Override
    public Optional<Literal> parameter(String name) {
        return Optional.of(Literal.of(name));
    }

    /** Each parameter's value is its own index. */
    @Override
    public Optional<Literal> parameter(int index) {
        return Optional.of(Literal.of(index));
    }

    @Override
    public Instant now() {
        return Instant.EPOCH;
    }

    @Override
    public DefaultZone zone() {
        return DefaultZone.UTC;
    }

    @Override
    public String user() {
        return "admin";
    }
}
