package dev.coppice.pruning;

import com.google.common.collect.Iterables;
import dev.coppice.common.Progress;
import dev.coppice.engine.Engine;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.FileGroup;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.metadata.User;
import dev.coppice.session.LocalNames;
import dev.coppice.session.Session;
import dev.coppice.sql.analysis.QueryAnalyzer;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.storage.Storage;
import dev.coppice.storage.scan.ScanFiles;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.vector.RowStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Ways round the usual path of a query: tables from Java's values, and plans that nothing has pruned. */
public record Workbench(TestWarehouse warehouse) {

    /** Each write adds its own files. */
    public Table create(String name, Schema schema, Layout layout, List<List<List<Object>>> writes) {
        return inSession(session -> {
            List<DataFile> files = writes.stream()
                    .flatMap(rows -> session.write(schema, layout, RowStream.of(schema.types(), rows)).stream())
                    .toList();
            Table table = Table.of(TestWarehouse.DATASET.table(name), Definition.STORED, schema)
                    .withLayout(layout)
                    .withFiles(TableFiles.of(files));
            session.commit(draft -> draft.createTable(table));
            return session.table(table.id());
        });
    }

    public Rel analyze(String sql) {
        return withPlan(sql, plan -> plan);
    }

    /** The plan's files stay until the work is done, even if the table is re-clustered meanwhile. */
    public <T> T withPlan(String sql, Function<Rel, T> work) {
        return inSession(session -> work.apply(new QueryAnalyzer(session.environment(LocalNames.NONE)).query(sql)));
    }

    public List<List<Object>> unpruned(String sql) {
        return withPlan(sql, this::unpruned);
    }

    /** The rows that the engine gives when it is handed every file, and the plan as it was written. */
    public List<List<Object>> unpruned(Rel plan) {
        List<ScanFiles> opened = new ArrayList<>();
        try {
            Function<Scan, List<FileGroup>> everything = scan -> {
                List<Column> needed =
                        scan.bindings().stream().map(Scan.Binding::source).toList();
                opened.add(warehouse
                        .get(Storage.class)
                        .openWhole(scan.table().files().list(), needed));
                return Iterables.getLast(opened).groups();
            };
            return warehouse
                    .get(Engine.class)
                    .run(plan, everything, new Progress())
                    .toList();
        } finally {
            opened.forEach(ScanFiles::close);
        }
    }

    public <T> T inSession(Function<Session, T> work) {
        return warehouse.get(Jobs.class).inSession(User.ADMIN, TestWarehouse.PROJECT, session -> {
            session.setDefaultDataset(TestWarehouse.DATASET);
            return work.apply(session);
        });
    }
}
