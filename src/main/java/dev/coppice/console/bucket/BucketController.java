package dev.coppice.console.bucket;

import dev.coppice.bucket.BucketPath;
import dev.coppice.bucket.BucketService;
import dev.coppice.bucket.Buckets;
import dev.coppice.common.CoppiceException;
import dev.coppice.console.Fields;
import dev.coppice.console.Formats;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.execution.load.Upload;
import dev.coppice.execution.load.Uploads;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.Resource;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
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
    private static final int PAGE_SIZE = 500;

    private final BucketService files;
    private final Uploads uploads;

    BucketController(BucketService files, Uploads uploads) {
        this.files = files;
        this.uploads = uploads;
    }

    @GetMapping
    ModelAndView page(
            Visitor visitor, @RequestParam(defaultValue = "") String path, @RequestParam(defaultValue = "0") int from) {
        List<BucketPath> trail =
                path.isEmpty() ? List.of() : BucketPath.parse(path).folders();
        List<Buckets.Entry> all = trail.isEmpty()
                ? files.buckets(visitor.user())
                : files.list(visitor.user(), trail.get(trail.size() - 1));
        int first = Math.max(0, Math.min(from, all.size()));
        int end = Math.min(all.size(), first + PAGE_SIZE);
        return new ModelAndView(
                "pages/buckets",
                Map.of(
                        "path",
                        trail.isEmpty() ? "" : trail.get(trail.size() - 1).toString(),
                        "trail",
                        trail,
                        "entries",
                        all.subList(first, end),
                        "next",
                        end,
                        "remaining",
                        all.size() - end));
    }

    @GetMapping("/create")
    ModelAndView createDialog(@RequestParam(defaultValue = "") String path) {
        return new ModelAndView("dialogs/create-folder", "path", path);
    }

    @PostMapping("/create")
    Notice create(Visitor visitor, @RequestParam String path, @RequestParam String name) {
        BucketPath folder = path.isEmpty()
                ? new BucketPath(name.strip(), "")
                : BucketPath.parse(path).resolve(name.strip() + "/");
        files.createFolder(visitor.user(), folder);
        return Notice.of("Created " + folder).opening(Links.with(PAGE, "path", folder));
    }

    @GetMapping("/upload")
    ModelAndView uploadDialog(Visitor visitor, @RequestParam String path) {
        return new ModelAndView("dialogs/upload-files", "path", files.writable(visitor.user(), BucketPath.parse(path)));
    }

    @PostMapping("/upload")
    Notice upload(
            Visitor visitor,
            @RequestParam String path,
            @RequestParam List<MultipartFile> chosen,
            @RequestParam(defaultValue = "false") boolean replace)
            throws IOException {
        BucketPath folder = BucketPath.parse(path);
        List<BucketPath> targets = chosen.stream()
                .map(file -> folder.resolve(String.valueOf(file.getOriginalFilename())))
                .toList();
        for (BucketPath target : targets) {
            if (files.isTaken(visitor.user(), target) && !replace) {
                throw CoppiceException.invalid(
                        target + " exists already. To overwrite it, select Replace files of the same name.");
            }
        }
        for (int i = 0; i < chosen.size(); i++) {
            try (InputStream content = chosen.get(i).getInputStream()) {
                put(
                        visitor,
                        targets.get(i),
                        uploads.receive(visitor.user(), targets.get(i).name(), content));
            }
        }
        return Notice.of("Uploaded " + Formats.count(chosen.size(), "file"));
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
    ModelAndView deleteDialog(Visitor visitor, @RequestParam String path) {
        return new ModelAndView("dialogs/delete-files", "path", files.writable(visitor.user(), BucketPath.parse(path)));
    }

    @PostMapping("/delete")
    Notice delete(Visitor visitor, @RequestParam String path, @RequestParam(defaultValue = "") String confirmation) {
        BucketPath doomed = BucketPath.parse(path);
        if (doomed.isFolder()) {
            Fields.confirm(confirmation, doomed.name());
        }
        files.delete(visitor.user(), doomed);
        return Notice.of("Deleted " + doomed);
    }
}
