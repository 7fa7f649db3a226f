package dev.coppice.job.query;

import static java.util.Objects.requireNonNull;

import dev.coppice.engine.Cluster;
import dev.coppice.job.session.Session;
import dev.coppice.model.DataFile;
import dev.coppice.model.Definition;
import dev.coppice.model.FileGroup;
import dev.coppice.model.Layout;
import dev.coppice.model.Schema;
import dev.coppice.pruning.Reading;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.storage.Errand;
import dev.coppice.storage.Errands;
import dev.coppice.storage.Storage;
import dev.coppice.storage.Workshop;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** One pruned plan on the cluster. Workers check and slice the surviving files, run the plan, and write its rows. */
final class ClusterRun implements AutoCloseable {
    private final Cluster cluster;
    private final ScanInputs inputs;
    private final Function<Scan, Reading> readings;
    private final Session session;
    private final Errands errands;
    private final List<ScanInput> madeHere = new ArrayList<>();
    private final Map<Scan, List<FileGroup>> groups = new HashMap<>();
    private long bytesRead;

    ClusterRun(Cluster cluster, ScanInputs inputs, Function<Scan, Reading> readings, Session session) {
        this.cluster = cluster;
        this.inputs = inputs;
        this.readings = readings;
        this.session = session;
        this.errands = new Errands(inputs.storage());
    }

    static Optional<String> refusal(Cluster cluster, Rel plan) {
        return plan.scans().stream().anyMatch(scan -> scan.table().definition() instanceof Definition.External)
                ? Optional.of("Spark does not read external tables.")
                : cluster.refusal(plan);
    }

    List<DataFile> write(Rel plan, Build build, Workshop workshop) {
        List<DataFile> files = errands.confirming(() -> run(plan, build, workshop));
        madeHere.forEach(input -> input.confirm().run());
        return files;
    }

    private List<DataFile> run(Rel plan, Build build, Workshop workshop) {
        open(plan.scans());
        Schema schema = build.schema();
        Layout layout = build.layout();
        Build.Rule rule = build.rule();
        List<List<DataFile>> shares = cluster.run(
                new Cluster.Query(plan, scan -> requireNonNull(groups.get(scan)), layout.storedColumns(schema), layout),
                (rows, progress) -> workshop.storage().begin().add(schema, layout, rule.apply(rows), progress),
                session.progress());
        return shares.stream().flatMap(List::stream).toList();
    }

    private void open(List<Scan> scans) {
        Map<Scan, List<Errand>> planned = new LinkedHashMap<>();
        for (Scan scan : scans.stream().distinct().toList()) {
            if (scan.table().definition() instanceof Definition.Computed) {
                ScanInput input = inputs.open(scan, readings, session);
                madeHere.add(input);
                groups.put(scan, input.groups());
            } else {
                planned.put(scan, errandsOf(scan));
            }
        }
        List<Cluster.Task<Errand.Done>> tasks = planned.values().stream()
                .flatMap(List::stream)
                .<Cluster.Task<Errand.Done>>map(errand -> progress -> errand.run())
                .toList();
        List<Errand.Done> rest = cluster.run("Opening files", tasks, session.progress());
        for (Map.Entry<Scan, List<Errand>> scan : planned.entrySet()) {
            List<Errand.Done> done = rest.subList(0, scan.getValue().size());
            rest = rest.subList(done.size(), rest.size());
            groups.put(scan.getKey(), errands.join(done));
            if (scan.getKey().table().definition().hasFiles()) {
                bytesRead += done.stream().mapToLong(Errand.Done::bytesRead).sum();
            }
        }
    }

    private List<Errand> errandsOf(Scan scan) {
        if (scan.table().definition().hasFiles()) {
            Reading reading = readings.apply(scan);
            return errands.toOpen(reading.blocks(), ScanInputs.neededBy(scan), reading.mustBeExact());
        }
        Storage storage = inputs.storage();
        return errands.toOpen(
                scan.table().files().stream().map(storage::allBlocks).toList(), ScanInputs.neededBy(scan), false);
    }

    long bytesRead() {
        return bytesRead;
    }

    @Override
    public void close() {
        madeHere.forEach(input -> input.release().run());
        errands.close();
    }
}
