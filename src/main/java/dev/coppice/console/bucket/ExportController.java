package dev.coppice.console.bucket;

import com.google.common.base.Strings;
import dev.coppice.bucket.BucketPath;
import dev.coppice.bucket.BucketService;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Consent;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.execution.load.Export;
import dev.coppice.format.option.FileFormat;
import dev.coppice.format.option.FileNames;
import dev.coppice.format.option.WriteOptions;
import dev.coppice.job.TransferJobs;
import dev.coppice.metadata.User;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** The dialog that exports a table to a bucket. */
@Controller
@RequestMapping(Links.TABLE + "/export")
class ExportController {
    private final TransferJobs transfers;
    private final BucketService files;

    /** What is null follows the file's name. */
    record Form(
            String uri,
            @Nullable FileFormat format,
            @Nullable String compression) {}

    ExportController(TransferJobs transfers, BucketService files) {
        this.transfers = transfers;
        this.files = files;
    }

    @GetMapping
    String dialog(Visitor visitor, TableId id, Model model) {
        model.addAttribute("id", id).addAttribute("buckets", files.buckets(visitor.user()));
        return "dialogs/export-table";
    }

    @PostMapping
    Notice export(Visitor visitor, TableId id, Form form, Consent consent) {
        BucketPath path = files.writable(visitor.user(), BucketPath.parse(form.uri.strip()));
        if (path.isFolder()) {
            throw CoppiceException.invalid("Add the file's name, as in " + path + "name.csv.");
        }
        WriteOptions options = FileNames.optionsFor(path.name(), form.format, Strings.emptyToNull(form.compression));
        Export export = new Export(path, options, files.isTaken(visitor.user(), path));
        warning(visitor.user(), export).ifPresent(words -> consent.require(path, words));
        return Notice.following(transfers.export(visitor.jobOptions(), id, export));
    }

    private Optional<String> warning(User user, Export export) {
        BucketPath bucket = export.path().folders().get(0);
        if (files.find(user, bucket).isEmpty()) {
            return Optional.of("There is no bucket named " + bucket.name() + ". This creates it.");
        }
        Optional<String> replaced = files.replacedBy(user, export.file()).map(BucketController::describe);
        if (replaced.isEmpty() && export.overwrite()) {
            return Optional.of("Other files match " + export.path()
                    + ". They stay, so a load from that path would read them together with this export.");
        }
        return replaced.map(file -> "This overwrites " + file + ".");
    }
}
