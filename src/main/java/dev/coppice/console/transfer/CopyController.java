package dev.coppice.console.transfer;

import com.google.common.collect.Maps;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.TableId;
import dev.coppice.console.DestinationForm;
import dev.coppice.console.DottedNames;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.load.Export;
import dev.coppice.job.Jobs;
import dev.coppice.job.TransferJobs;
import dev.coppice.resource.TableService;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** The dialogs that copy a table or a dataset, and that export a table to a bucket. */
@Controller
class CopyController {
    private final TransferJobs transfers;
    private final TableService tables;
    private final Jobs jobs;

    CopyController(TransferJobs transfers, TableService tables, Jobs jobs) {
        this.transfers = transfers;
        this.tables = tables;
        this.jobs = jobs;
    }

    @GetMapping(Links.TABLE + "/copy")
    ModelAndView tableCopying(TableId id) {
        return new ModelAndView("dialogs/copy-table", "id", id);
    }

    @PostMapping(Links.TABLE + "/copy")
    Notice copyTable(Visitor visitor, TableId id, DestinationForm into) {
        return Notice.following(transfers.copy(visitor.jobOptions(), List.of(id), into.destination()));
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
            @RequestParam(defaultValue = "false") boolean overwrite) {
        String create = overwrite ? "CREATE OR REPLACE TABLE " : "CREATE TABLE IF NOT EXISTS ";
        String script = tables.list(visitor.user(), id).stream()
                .filter(table -> table.definition().hasFiles())
                .map(table -> create
                        + Names.quote(
                                DottedNames.table(into, table.id().table()).toString()) + " COPY "
                        + Names.quote(table.id().toString()))
                .collect(Collectors.joining(";\n"));
        if (script.isEmpty()) {
            throw CoppiceException.invalid("The dataset " + id.dataset() + " has no tables to copy.");
        }
        return Notice.following(jobs.query(visitor.jobOptions(), QueryRequest.of(script)));
    }

    @GetMapping(Links.TABLE + "/export")
    ModelAndView exporting(TableId id) {
        return new ModelAndView("dialogs/export-table", "id", id);
    }

    /** The form's controls bear the names of EXPORT DATA's options. */
    @PostMapping(Links.TABLE + "/export")
    Notice export(Visitor visitor, TableId id, @RequestParam Map<String, String> options) {
        return Notice.following(transfers.export(
                visitor.jobOptions(), id, Export.parse(Maps.filterValues(options, value -> !value.isEmpty()))));
    }
}
