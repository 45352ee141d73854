package io.jenkins.plugins.dbt.core.api;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.dbt.core.engine.WithRig;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.ProjectEntry;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.testing.ApiClient;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Calls the API of a rig directly, as a viewer who has every right until a test says otherwise. */
abstract class WithApi extends WithRig implements Site {
    private final Map<String, Set<Viewer.Right>> rights = new HashMap<>();
    private final StringBuilder logText = new StringBuilder();
    final Viewer viewer = new Viewer() {
        @Override
        public String name() {
            return "me";
        }

        @Override
        public boolean may(Right right, JobEntry job) {
            return rights.getOrDefault(job.name(), EnumSet.allOf(Right.class)).contains(right);
        }

        @Override
        public boolean mayInProject(Right right, ProjectEntry project) {
            return rights.getOrDefault(project.name(), EnumSet.allOf(Right.class))
                    .contains(right);
        }
    };

    /** Leaves the viewer only these rights on a job or a project. */
    void allow(String name, Viewer.Right... granted) {
        rights.put(name, Set.copyOf(List.of(granted)));
    }

    /** Every run has the same log. */
    void appendToLog(String text) {
        logText.append(text);
    }

    /** Bodies are written with single quotes. */
    ApiClient.Reply call(String method, String address, String body) throws IOException {
        String[] parts = address.split("\\?", 2);
        InputStream in = new ByteArrayInputStream(body.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
        ApiResponse response = new Api(engine())
                .handle(new ApiRequest(method, parts[0], parts.length > 1 ? parts[1] : null, in, null), viewer, this);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        response.body().writeTo(out);
        return new ApiClient.Reply(response.status(), out.toString(StandardCharsets.UTF_8));
    }

    JsonNode get(String address) throws IOException {
        return call("GET", address, "").json();
    }

    @Override
    public Optional<String> jobUrl(JobEntry job) {
        return Optional.empty();
    }

    @Override
    public Optional<String> buildUrl(JobEntry job, Run run) {
        return Optional.empty();
    }

    @Override
    public Optional<String> whyWaiting(JobEntry job, Run run) {
        return Optional.of("No executor");
    }

    @Override
    public Optional<Log> log(JobEntry job, Run run) {
        byte[] bytes = logText.toString().getBytes(StandardCharsets.UTF_8);
        return Optional.of(new Log() {
            @Override
            public boolean isComplete() {
                return true;
            }

            @Override
            public long length() {
                return bytes.length;
            }

            @Override
            public byte[] read(long start, int count) {
                return Arrays.copyOfRange(bytes, (int) start, (int) Math.min(bytes.length, start + count));
            }

            @Override
            public String plain(String lines) {
                return lines;
            }
        });
    }
}
