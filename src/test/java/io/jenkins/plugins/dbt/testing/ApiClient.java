package io.jenkins.plugins.dbt.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.dbt.core.Json;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Calls the API over HTTP, as a script would. */
public final class ApiClient {
    private static final Set<String> UNFINISHED = Set.of("scheduled", "queued", "running");

    /** An answer. Its body is a missing node unless it is JSON. */
    public record Reply(int status, String text) {
        public JsonNode json() throws IOException {
            return Json.MAPPER.readTree(text);
        }

        public String error() throws IOException {
            return json().path("error").asText();
        }

        JsonNode ok() throws IOException {
            assertThat(status).as(text).isEqualTo(200);
            return json();
        }
    }

    private final HttpClient http =
            HttpClient.newBuilder().cookieHandler(new CookieManager()).build();
    private final String root;
    private final Map<String, String> headers = new HashMap<>();

    /** @param root Jenkins' address, with a slash at its end */
    public ApiClient(String root) {
        this.root = root;
    }

    /** A client that logs in with the user's name as the password. */
    public ApiClient as(String user) {
        ApiClient client = new ApiClient(root);
        byte[] login = (user + ":" + user).getBytes(StandardCharsets.UTF_8);
        client.headers.put("Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
        return client;
    }

    /** Gets a page or any other address below Jenkins' root. */
    public Reply page(String path) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(URI.create(root + path)));
    }

    public Reply tryGet(String path) throws IOException, InterruptedException {
        return page("dbt/v1/" + path);
    }

    public JsonNode get(String path) throws IOException, InterruptedException {
        return tryGet(path).ok();
    }

    /** Sends text as it is, and any other body as JSON. */
    public Reply tryPost(String path, Object body) throws IOException, InterruptedException {
        String text = body instanceof String raw ? raw : Json.MAPPER.writeValueAsString(body);
        return postTo("dbt/v1/" + path, text);
    }

    /** Posts to an address below Jenkins' root. */
    public Reply postTo(String path, String body) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(root + path))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body));
        Reply crumb = page("crumbIssuer/api/json");
        if (crumb.status() == 200) {
            request.header(
                    crumb.json().get("crumbRequestField").asText(),
                    crumb.json().get("crumb").asText());
        }
        return send(request);
    }

    public JsonNode post(String path, Object body) throws IOException, InterruptedException {
        return tryPost(path, body).ok();
    }

    /** Posts an action such as {@code runs/cancel} for one run, and gives the run that comes back. */
    public long act(String action, long id) throws IOException, InterruptedException {
        return post("runs/" + action, Map.of("ids", List.of(id)))
                .at("/runs/0/id")
                .asLong();
    }

    public long runNow(String job) throws IOException, InterruptedException {
        return post("runs", Map.of("job", job)).at("/runs/0/id").asLong();
    }

    /** The job's runs that are not merely scheduled, oldest first. */
    public List<JsonNode> runs(String job) throws IOException, InterruptedException {
        String query = "runs?range=30d&order=asc&job=" + URLEncoder.encode(job, StandardCharsets.UTF_8);
        return list(get(query).get("runs")).stream()
                .filter(run -> !run.get("status").asText().equals("scheduled"))
                .toList();
    }

    /** Waits until the job has this many runs, all finished. */
    public List<JsonNode> finishedRuns(String job, int count) throws Exception {
        return Eventually.get(
                count + " finished runs of " + job,
                () -> runs(job),
                runs -> runs.size() >= count && runs.stream().allMatch(ApiClient::isFinished));
    }

    /** Waits for the run's end, and gives its details. */
    public JsonNode finished(long id) throws Exception {
        return until(id, ApiClient::isFinished);
    }

    public JsonNode until(long id, Predicate<JsonNode> condition) throws Exception {
        return Eventually.get("a change of run " + id, () -> get("runs/" + id), condition);
    }

    /** Each node's status by its name, the last invocation winning. */
    public Map<String, String> nodes(long id) throws IOException, InterruptedException {
        Map<String, String> statuses = new TreeMap<>();
        get("runs/" + id + "/nodes")
                .get("nodes")
                .forEach(node -> statuses.put(
                        node.get("name").asText(), node.get("status").asText()));
        return statuses;
    }

    public String log(long id) throws IOException, InterruptedException {
        return get("runs/" + id + "/log").get("text").asText();
    }

    public static List<JsonNode> list(JsonNode array) {
        List<JsonNode> items = new ArrayList<>();
        array.forEach(items::add);
        return items;
    }

    /** One field of each object, as text. */
    public static List<String> column(Iterable<JsonNode> objects, String field) {
        List<String> values = new ArrayList<>();
        objects.forEach(object -> values.add(object.path(field).asText()));
        return values;
    }

    private static boolean isFinished(JsonNode run) {
        return !UNFINISHED.contains(run.get("status").asText());
    }

    private Reply send(HttpRequest.Builder request) throws IOException, InterruptedException {
        headers.forEach(request::header);
        HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        return new Reply(response.statusCode(), response.body());
    }
}
