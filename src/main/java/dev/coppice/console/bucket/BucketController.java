package dev.coppice.console.bucket;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import dev.coppice.bucket.BucketPath;
import dev.coppice.bucket.BucketService;
import dev.coppice.bucket.Buckets;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.Reason;
import dev.coppice.console.Consent;
import dev.coppice.console.Fields;
import dev.coppice.console.Formats;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Pagination;
import dev.coppice.console.Visitor;
import dev.coppice.execution.load.Upload;
import dev.coppice.execution.load.Uploads;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.Resource;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.servlet.ModelAndView;

/** Browses, uploads, downloads and deletes the files behind {@code gs://} paths. */
@Controller
@RequestMapping(BucketController.PAGE)
class BucketController {
    static final String PAGE = "/buckets";

    private final BucketService files;
    private final Uploads uploads;

    BucketController(BucketService files, Uploads uploads) {
        this.files = files;
        this.uploads = uploads;
    }

    @GetMapping
    String page(
            Visitor visitor,
            @RequestParam(defaultValue = "") String path,
            @RequestParam(defaultValue = "") String filter,
            @RequestParam(defaultValue = "1") long page,
            Model model) {
        List<BucketPath> trail =
                path.isEmpty() ? List.of() : BucketPath.parse(path).folders();
        BucketPath folder = trail.isEmpty() ? null : Iterables.getLast(trail);
        String shown = Objects.toString(folder, "");
        String text = filter.strip();
        List<Buckets.Entry> found = (folder == null
                        ? files.buckets(visitor.user())
                        : files.list(visitor.user(), folder))
                .stream()
                        .filter(entry -> Names.fold(entry.path().name()).contains(Names.fold(text)))
                        .toList();
        Pagination list =
                new Pagination(Links.with(Links.with(PAGE, "path", shown), "filter", text), found.size(), page);
        model.addAttribute("path", shown)
                .addAttribute("trail", trail)
                .addAttribute("filter", text)
                .addAttribute("list", list)
                .addAttribute("entries", list.of(found));
        return "pages/buckets";
    }

    @GetMapping("/create")
    ModelAndView createDialog(@RequestParam(defaultValue = "") String path) {
        return new ModelAndView("dialogs/create-folder", "path", path);
    }

    @PostMapping("/create")
    Notice create(Visitor visitor, @RequestParam String path, @RequestParam String name) {
        BucketPath folder = path.isEmpty()
                ? new BucketPath(name.strip(), "")
                : existing(visitor, path).path().resolve(CharMatcher.is('/').trimTrailingFrom(name.strip()) + "/");
        if (files.find(visitor.user(), files.writable(visitor.user(), folder)).isPresent()) {
            throw new CoppiceException(Reason.DUPLICATE, "Already Exists: " + folder);
        }
        files.createFolder(visitor.user(), folder);
        return Notice.of("Created " + folder).opening(Links.with(PAGE, "path", folder));
    }

    @GetMapping("/upload")
    ModelAndView uploadDialog(Visitor visitor, @RequestParam String path) {
        return new ModelAndView(
                "dialogs/upload-files", "path", existing(visitor, path).path());
    }

    @PostMapping("/upload")
    Notice upload(
            Visitor visitor,
            @RequestParam String path,
            @RequestParam List<MultipartFile> chosen,
            @RequestParam(defaultValue = "false") boolean replace,
            Consent consent)
            throws IOException {
        BucketPath folder = existing(visitor, path).path();
        List<BucketPath> targets = chosen.stream()
                .map(file -> folder.resolve(String.valueOf(file.getOriginalFilename())))
                .toList();
        List<String> replaced = targets.stream()
                .flatMap(target -> files.replacedBy(visitor.user(), target).stream())
                .map(BucketController::describe)
                .toList();
        if (!replaced.isEmpty() && !replace) {
            consent.require(
                    targets,
                    "This overwrites " + Formats.count(replaced.size(), "file") + ":\n" + String.join("\n", replaced));
        }
        for (int i = 0; i < chosen.size(); i++) {
            try (InputStream content = chosen.get(i).getInputStream()) {
                put(
                        visitor,
                        targets.get(i),
                        uploads.receive(visitor.user(), targets.get(i).name(), content));
            }
        }
        return Notice.of("Uploaded " + Formats.count(chosen.size(), "file")
                + (replaced.isEmpty() ? "" : ", and overwrote " + Formats.count(replaced.size(), "file")));
    }

    private void put(Visitor visitor, BucketPath target, Upload upload) {
        try {
            files.put(visitor.user(), target, upload.file().path());
        } finally {
            uploads.discard(upload);
        }
    }

    /** Never shown in the browser, since a user's file could be a page that acts as the console. */
    @GetMapping("/download")
    ResponseEntity<Resource> download(Visitor visitor, @RequestParam String path, HttpMethod method) {
        Resource file = new FileSystemResource(
                files.files(visitor.user(), List.of(path)).get(0).path());
        ContentDisposition attachment = ContentDisposition.attachment()
                .filename(BucketPath.parse(path).name(), StandardCharsets.UTF_8)
                .build();
        return ResponseEntity.ok()
                .contentType(MediaType.APPLICATION_OCTET_STREAM)
                .header(HttpHeaders.CONTENT_DISPOSITION, attachment.toString())
                .body(method.equals(HttpMethod.HEAD) ? null : file);
    }

    @GetMapping("/delete")
    String deleteDialog(Visitor visitor, @RequestParam String path, Model model) {
        Buckets.Entry doomed = existing(visitor, path);
        String loss = loss(visitor, doomed);
        model.addAttribute("path", doomed.path())
                .addAttribute("loss", loss)
                .addAttribute("consent", Consent.token(doomed.path(), loss));
        return "dialogs/delete-files";
    }

    @PostMapping("/delete")
    Notice delete(
            Visitor visitor,
            @RequestParam String path,
            @RequestParam(defaultValue = "") String confirmation,
            Consent consent) {
        Buckets.Entry entry = existing(visitor, path);
        BucketPath doomed = entry.path();
        if (doomed.isFolder()) {
            Fields.confirm(confirmation, doomed.name());
        }
        consent.require(doomed, loss(visitor, entry));
        files.delete(visitor.user(), doomed);
        return Notice.of("Deleted " + doomed);
    }

    private String loss(Visitor visitor, Buckets.Entry doomed) {
        String what = doomed.path().isFolder()
                ? doomed.path() + " and all that it holds: " + describe(files.usage(visitor.user(), doomed.path()))
                : describe(doomed);
        return "This deletes " + what + ". External tables read their files from here. It cannot be undone.";
    }

    /** What a dialog changes. Writing into a bucket or a folder that has gone meanwhile would bring it back. */
    private Buckets.Entry existing(Visitor visitor, String path) {
        return files.find(visitor.user(), files.writable(visitor.user(), BucketPath.parse(path)))
                .orElseThrow(
                        () -> new CoppiceException(Reason.NOT_FOUND, "Not found: " + path + " is no longer there."));
    }

    private static String describe(Buckets.Usage usage) {
        return Formats.count(usage.files(), "file") + " (" + Formats.bytes(usage.bytes()) + ")";
    }

    static String describe(Buckets.Entry file) {
        return file.path() + " (" + Formats.bytes(file.size()) + ", written " + Formats.time(file.modified()) + ")";
    }
}
