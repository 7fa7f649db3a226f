package dev.coppice.api;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.io.ByteStreams;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Reason;
import dev.coppice.common.id.ProjectId;
import dev.coppice.execution.load.Upload;
import dev.coppice.execution.load.Uploads;
import dev.coppice.job.Job;
import dev.coppice.job.JobOptions;
import dev.coppice.metadata.RequestFields;
import dev.coppice.metadata.User;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.tomcat.util.http.fileupload.MultipartStream;
import org.apache.tomcat.util.http.fileupload.ParameterParser;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Load jobs that bring their file, in one multipart request or in the chunks of a resumable upload. */
@RestController
@RequestMapping("/upload" + Wire.ROOT + "/jobs")
final class UploadsApi {
    private static final String FILE_NAME = "The upload";
    private static final String ID = "upload_id";
    private static final Pattern CONTENT_RANGE =
            Pattern.compile("bytes (?:\\*|(?<first>\\d{1,18})--?\\d+)/(?:\\*|(?<total>\\d{1,18}))");

    private final Uploads uploads;
    private final LoadJobs loads;
    private final JobResources resources;
    private final DataDirectory directory;
    private final Cache<String, Pending> resumable = Caffeine.newBuilder()
            .maximumSize(Uploads.MAX_WAITING)
            .expireAfterAccess(Uploads.KEPT)
            .build();

    /** A job that waits for its file. It is remembered after its start, for a client that missed the last reply. */
    private static final class Pending {
        private final JobOptions options;
        private final JsonNode configuration;
        private @Nullable Job job;

        Pending(JobOptions options, JsonNode configuration) {
            this.options = options;
            this.configuration = configuration;
        }
    }

    UploadsApi(Uploads uploads, LoadJobs loads, JobResources resources, DataDirectory directory) {
        this.uploads = uploads;
        this.loads = loads;
        this.resources = resources;
        this.directory = directory;
    }

    @PostMapping(params = "uploadType=multipart")
    ObjectNode multipart(User user, ProjectId project, HttpServletRequest request) throws IOException {
        ParameterParser parameters = new ParameterParser();
        parameters.setLowerCaseNames(true);
        String boundary = parameters.parse(request.getContentType(), ';').getOrDefault("boundary", "");
        try {
            MultipartStream parts = new MultipartStream(
                    request.getInputStream(), boundary.getBytes(StandardCharsets.ISO_8859_1), 1 << 16, null);
            Pending pending = accept(user, project, nextPart(parts, parts.skipPreamble()));
            Upload upload = uploads.receive(user, FILE_NAME, nextPart(parts, parts.readBoundary()));
            // A gzipped body has its checksum at the very end.
            ByteStreams.exhaust(request.getInputStream());
            return start(pending, upload);
        } catch (MultipartStream.MalformedStreamException | IllegalArgumentException e) {
            throw notMultipart();
        }
    }

    private static InputStream nextPart(MultipartStream parts, boolean exists) throws IOException {
        if (!exists) {
            throw notMultipart();
        }
        InputStream part = parts.newInputStream();
        skipHeaders(part);
        return part;
    }

    /** A part may have none. Tomcat's {@code readHeaders} then takes the first rows for them. */
    private static void skipHeaders(InputStream part) throws IOException {
        boolean lineIsEmpty = true;
        for (int next = part.read(); next != '\n' || !lineIsEmpty; next = part.read()) {
            if (next < 0) {
                throw notMultipart();
            }
            lineIsEmpty = next == '\n' || (next == '\r' && lineIsEmpty);
        }
    }

    private static CoppiceException notMultipart() {
        return CoppiceException.invalid("The body must be multipart/related, with the job's JSON and then the file");
    }

    @PostMapping(params = {"uploadType=resumable", "!" + ID})
    ResponseEntity<Void> begin(User user, ProjectId project, InputStream body) throws IOException {
        Pending pending = accept(user, project, body);
        Upload upload = uploads.receive(user, FILE_NAME, InputStream.nullInputStream());
        resumable.put(upload.id(), pending);
        String location = ServletUriComponentsBuilder.fromCurrentRequest()
                .queryParam(ID, upload.id())
                .build()
                .toUriString();
        return ResponseEntity.ok().header(HttpHeaders.LOCATION, location).build();
    }

    @RequestMapping(
            params = ID,
            method = {RequestMethod.PUT, RequestMethod.POST})
    ResponseEntity<ObjectNode> resume(
            User user,
            @RequestParam(ID) String id,
            @RequestHeader(name = HttpHeaders.CONTENT_RANGE, required = false) @Nullable String range,
            InputStream chunk)
            throws IOException {
        Pending pending = resumable.getIfPresent(id);
        if (pending == null || !pending.options.user().is(user)) {
            throw new CoppiceException(Reason.NOT_FOUND, "Not found: Upload " + id);
        }
        synchronized (pending) {
            if (pending.job != null) {
                return ResponseEntity.ok(resources.describe(pending.job.record()));
            }
            Upload upload = uploads.get(user, id);
            if (append(upload, range, chunk)) {
                return ResponseEntity.ok(start(pending, upload));
            }
            long size = upload.file().size();
            ResponseEntity.BodyBuilder incomplete = ResponseEntity.status(HttpStatus.PERMANENT_REDIRECT);
            return (size == 0 ? incomplete : incomplete.header(HttpHeaders.RANGE, "bytes=0-" + (size - 1))).build();
        }
    }

    /** Returns whether the file is whole. A chunk may repeat bytes that have arrived already. */
    private static boolean append(Upload upload, @Nullable String contentRange, InputStream chunk) throws IOException {
        Matcher range = CONTENT_RANGE.matcher(contentRange == null ? "bytes 0-0/*" : contentRange);
        if (!range.matches()) {
            throw Wire.invalidValue(HttpHeaders.CONTENT_RANGE, String.valueOf(contentRange));
        }
        if (range.group("first") != null) {
            long repeated = upload.file().size() - Long.parseLong(range.group("first"));
            if (repeated < 0) {
                throw CoppiceException.invalid("The chunk starts at byte " + range.group("first") + ", but only "
                        + upload.file().size() + " have arrived");
            }
            ByteStreams.exhaust(ByteStreams.limit(chunk, repeated));
            upload.file().append(chunk);
        }
        long total = range.group("total") == null ? Long.MAX_VALUE : Long.parseLong(range.group("total"));
        if (upload.file().size() > total) {
            throw CoppiceException.invalid("More bytes have arrived than the " + total + " that Content-Range states");
        }
        return contentRange == null || upload.file().size() == total;
    }

    private Pending accept(User user, ProjectId project, InputStream json) throws IOException {
        try (AdmittedBody body = AdmittedBody.ofJson(directory)) {
            InputStream admitted = body.receive(ByteStreams.limit(json, RequestDecodingFilter.MAX_BODY_BYTES));
            return accept(user, project, Wire.JSON.readTree(admitted));
        }
    }

    private Pending accept(User user, ProjectId project, JsonNode job) {
        RequestFields.check("Job", job);
        JsonNode configuration = job.at("/configuration/load");
        if (!configuration.isObject()) {
            throw CoppiceException.invalid("An upload's job must have a load configuration");
        }
        JobResources.checkNoDryRun(job.get("configuration"));
        Pending pending = new Pending(JobResources.options(user, project, job), configuration);
        loads.check(pending.options, configuration);
        return pending;
    }

    private ObjectNode start(Pending pending, Upload upload) {
        Job job = loads.start(pending.options, pending.configuration, upload);
        pending.job = job;
        return resources.describe(job.record());
    }
}
