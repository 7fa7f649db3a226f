package dev.coppice.console.transfer;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Consent;
import dev.coppice.console.DestinationForm;
import dev.coppice.console.DottedNames;
import dev.coppice.console.FormToken;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Overwrite;
import dev.coppice.console.Visitor;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.write.Destination;
import dev.coppice.job.Jobs;
import dev.coppice.job.TransferJobs;
import dev.coppice.metadata.Table;
import dev.coppice.resource.TableService;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** The dialogs that copy a table or a dataset. */
@Controller
class CopyController {
    private final TransferJobs transfers;
    private final TableService tables;
    private final Jobs jobs;
    private final Clock clock;

    CopyController(TransferJobs transfers, TableService tables, Jobs jobs, Clock clock) {
        this.transfers = transfers;
        this.tables = tables;
        this.jobs = jobs;
        this.clock = clock;
    }

    @GetMapping(Links.TABLE + "/copy")
    ModelAndView tableCopying(TableId id) {
        return new ModelAndView("dialogs/copy-table", "id", id);
    }

    @PostMapping(Links.TABLE + "/copy")
    Notice copyTable(Visitor visitor, TableId id, DestinationForm into, FormToken token, Consent consent) {
        return Notice.following(jobs.once(visitor.jobOptions(), token.idempotencyKey(into), options -> {
            checkCopy(visitor, id, into.destination(), consent);
            return transfers.copy(options, List.of(id), into.destination());
        }));
    }

    private void checkCopy(Visitor visitor, TableId id, Destination destination, Consent consent) {
        if (destination.decorated().equals(id)) {
            throw CoppiceException.invalid("The destination is the table itself. Give the copy another name.");
        }
        CopyLosses losses = new CopyLosses(visitor, clock.instant());
        Optional<Overwrite> overwrite = Overwrite.of(visitor, destination);
        Table source = tables.get(visitor.user(), id);
        losses.ask(
                consent,
                overwrite.map(Overwrite::table).stream().toList(),
                overwrite.map(Overwrite::loss).orElse(""),
                losses.expiredRows(source, losses.written(source, destination.table())));
    }

    @GetMapping(Links.DATASET + "/copy")
    ModelAndView datasetCopying(DatasetId id) {
        return new ModelAndView("dialogs/copy-dataset", "id", id);
    }

    /** One script, so that it is one job to follow. */
    @PostMapping(Links.DATASET + "/copy")
    Notice copyDataset(
            Visitor visitor,
            DatasetId id,
            @RequestParam @Nullable String into,
            @RequestParam(defaultValue = "false") boolean overwrite,
            Consent consent) {
        CopyLosses losses = new CopyLosses(visitor, clock.instant());
        List<String> script = new ArrayList<>();
        List<Table> replaced = new ArrayList<>();
        List<String> skipped = new ArrayList<>();
        long expiredRows = 0;
        for (Table source : tables.list(visitor.user(), id)) {
            if (!source.definition().hasFiles()) {
                continue;
            }
            TableId copy = DottedNames.table(into, source.id().table());
            Optional<Table> old = losses.find(copy);
            if (old.isPresent() && !overwrite) {
                skipped.add("-- Skipped, since it is there already: " + Names.quote(copy.toString()) + "\n");
                continue;
            }
            old.ifPresent(replaced::add);
            expiredRows += losses.expiredRows(source, losses.created(source, copy));
            // Only a table that was asked about is replaced, and not one that appears before the script runs.
            script.add((old.isPresent() ? "CREATE OR REPLACE TABLE " : "CREATE TABLE IF NOT EXISTS ")
                    + Names.quote(copy.toString()) + " COPY "
                    + Names.quote(source.id().toString()));
        }
        if (script.isEmpty()) {
            throw CoppiceException.invalid(
                    skipped.isEmpty()
                            ? "The dataset " + id.dataset() + " has no tables to copy."
                            : "Nothing was copied: " + into + " already has a table of each name.");
        }
        losses.ask(consent, replaced, CopyLosses.replacing(replaced), expiredRows);
        String sql = String.join("", skipped) + String.join(";\n", script);
        return Notice.following(jobs.query(visitor.jobOptions(), QueryRequest.of(sql)));
    }
}
