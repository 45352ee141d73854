package io.jenkins.plugins.dbt.core.api;

import io.jenkins.plugins.dbt.core.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;

/** An answer of the API, whose body is written when the web framework is ready for it. */
public record ApiResponse(int status, Map<String, String> headers, Body body) {

    /** Leaves the stream open. */
    @FunctionalInterface
    public interface Body {
        void writeTo(OutputStream out) throws IOException;
    }

    /** The headers are added to those that every answer has. */
    public ApiResponse {
        Map<String, String> all = new HashMap<>(Map.of(
                "Content-Type", "application/json;charset=UTF-8",
                "Cache-Control", "private, no-cache",
                "X-Content-Type-Options", "nosniff"));
        all.putAll(headers);
        headers = Map.copyOf(all);
    }

    static ApiResponse json(int status, Object value, Map<String, String> headers) {
        return new ApiResponse(status, headers, out -> out.write(Json.MAPPER.writeValueAsBytes(value)));
    }

    public static ApiResponse error(int status, String message) {
        return json(status, Map.of("error", message), Map.of());
    }
}
