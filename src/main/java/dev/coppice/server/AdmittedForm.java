package dev.coppice.server;

import com.google.common.io.ByteStreams;
import dev.coppice.api.AdmittedBody;
import dev.coppice.api.RequestDecodingFilter;
import dev.coppice.common.CoppiceException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.apache.tomcat.util.http.Parameters;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.tomcat.autoconfigure.TomcatServerProperties;

/** A form that was parsed once it had arrived whole and there was room. Tomcat would hold it in the heap as it came. */
final class AdmittedForm extends HttpServletRequestWrapper {
    private final Map<String, String[]> fields = new LinkedHashMap<>();

    AdmittedForm(HttpServletRequest request, AdmittedBody body, TomcatServerProperties limits) throws IOException {
        super(request);
        long mostBytes = limits.getMaxHttpFormPostSize().toBytes();
        byte[] form = body.receive(ByteStreams.limit(RequestDecodingFilter.plainBody(request), mostBytes + 1))
                .readAllBytes();
        if (form.length > mostBytes) {
            throw CoppiceException.invalid("The form is larger than the limit of " + mostBytes + " bytes");
        }
        Parameters parsed = new Parameters();
        parsed.setCharset(StandardCharsets.UTF_8);
        parsed.setLimit(limits.getMaxParameterCount());
        try {
            // With the body read, these are only the URL's.
            request.getParameterMap().forEach((name, values) -> {
                for (String value : values) {
                    parsed.addParameter(name, value);
                }
            });
            parsed.processParameters(form, 0, form.length);
        } catch (InvalidParameterException e) {
            throw CoppiceException.invalid("The form is malformed, or has too many fields");
        }
        Collections.list(parsed.getParameterNames()).forEach(name -> fields.put(name, parsed.getParameterValues(name)));
    }

    @Override
    public @Nullable String getParameter(String name) {
        String[] values = fields.get(name);
        return values == null ? null : values[0];
    }

    @Override
    public String @Nullable [] getParameterValues(String name) {
        return fields.get(name);
    }

    @Override
    public Enumeration<String> getParameterNames() {
        return Collections.enumeration(fields.keySet());
    }

    @Override
    public Map<String, String[]> getParameterMap() {
        return Collections.unmodifiableMap(fields);
    }
}
