package io.jenkins.plugins.dbt.core.alert;

import io.jenkins.plugins.dbt.core.Texts;
import java.io.ByteArrayOutputStream;
import java.net.HttpURLConnection;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The status of an answer and the start of its body, as far as they have arrived. The client's threads write it. */
final class Reply implements HttpResponse.BodyHandler<Void> {
    private static final int MOST_BYTES = 16 * 1024;
    private static final Duration LONGEST_WAIT = Duration.ofHours(1);

    /** Of 4xx, these say that the same request may work later: timeout, too many requests. */
    private static final Set<Integer> PASSING = Set.of(408, 429);

    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private int status;
    private Duration retryAfter = Duration.ZERO;

    @Override
    public synchronized HttpResponse.BodySubscriber<Void> apply(HttpResponse.ResponseInfo head) {
        status = head.statusCode();
        retryAfter = head.headers()
                .firstValue("Retry-After")
                .filter(seconds -> seconds.matches("\\d{1,9}"))
                .map(seconds -> Duration.ofSeconds(Math.min(Long.parseLong(seconds), LONGEST_WAIT.toSeconds())))
                .orElse(Duration.ZERO);
        return HttpResponse.BodySubscribers.ofByteArrayConsumer(piece -> piece.ifPresent(this::keep));
    }

    private synchronized void keep(byte[] bytes) {
        body.write(bytes, 0, Math.min(bytes.length, MOST_BYTES - body.size()));
    }

    synchronized void setStatus(int status) {
        this.status = status;
    }

    synchronized boolean hasStatus() {
        return status != 0;
    }

    /** Throws unless the alert was taken. */
    synchronized void check(UnaryOperator<String> publishable) throws UndeliveredException {
        if (status / 100 == 2) {
            return;
        }
        if (status / 100 == 3) {
            throw UndeliveredException.forGood(Texts.text("alert.delivery.redirected", status));
        }
        if (status == HttpURLConnection.HTTP_PROXY_AUTH) {
            throw UndeliveredException.forNow(Texts.text("alert.delivery.proxyLogin"));
        }
        String said = publishable.apply(body.toString(StandardCharsets.UTF_8));
        String error = said.isEmpty()
                ? Texts.text("alert.delivery.refused", status)
                : Texts.text("alert.delivery.refusedSaying", status, said);
        throw status >= 500 || PASSING.contains(status)
                ? UndeliveredException.forNow(error, retryAfter)
                : UndeliveredException.forGood(error);
    }
}
