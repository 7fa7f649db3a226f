package dev.coppice.server;

import dev.coppice.api.AdmittedBody;
import dev.coppice.api.BodyStream;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A request whose JSON can be read once there is room for it in the heap. */
final class AdmittedRequest extends HttpServletRequestWrapper {
    private final AdmittedBody admitted;
    private @Nullable BodyStream body;

    AdmittedRequest(HttpServletRequest request, AdmittedBody admitted) {
        super(request);
        this.admitted = admitted;
    }

    @Override
    public ServletInputStream getInputStream() throws IOException {
        if (body == null) {
            body = new BodyStream(admitted.receive(super.getInputStream()));
        }
        return body;
    }
}
