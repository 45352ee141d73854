package io.jenkins.plugins.dbt.web;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.Extension;
import hudson.Functions;
import hudson.model.RootAction;
import io.jenkins.plugins.dbt.core.api.Api;
import io.jenkins.plugins.dbt.core.api.ApiRequest;
import io.jenkins.plugins.dbt.core.api.ApiResponse;
import io.jenkins.plugins.dbt.core.api.PageText;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.service.RunAction;
import java.io.IOException;
import org.kohsuke.stapler.StaplerRequest2;
import org.kohsuke.stapler.StaplerResponse2;

/** {@code /dbt/}: open to whoever may read Jenkins, since the API shows each person only their own jobs. */
@Extension
public final class DbtRootAction implements RootAction {
    @CheckForNull
    private Api api;

    @Override
    public String getIconFileName() {
        return RunAction.ICON;
    }

    @Override
    public String getDisplayName() {
        return Messages.Runs_DisplayName();
    }

    @Override
    public String getUrlName() {
        return "dbt";
    }

    @Override
    public boolean isPrimaryAction() {
        return true;
    }

    /** The pages' text for the current request's language, as JSON. */
    public String getMessages() {
        return PageText.json(Functions.getCurrentLocale());
    }

    /** {@code /dbt/runs/ID}. The page holds nothing but the number, and asks the API for the rest. */
    @CheckForNull
    public RunPage getRuns(String id) {
        return id.matches("\\d{1,18}") ? new RunPage(id) : null;
    }

    /** {@code /dbt/v1/...}. The API checks the method and the permissions of each call. */
    @SuppressWarnings({"lgtm[jenkins/csrf]", "lgtm[jenkins/no-permission-check]"})
    public void doV1(StaplerRequest2 request, StaplerResponse2 response) throws IOException {
        ApiResponse answer = answer(new ApiRequest(
                request.getMethod(),
                request.getRestOfPath(),
                request.getQueryString(),
                request.getInputStream(),
                request.getHeader("If-None-Match")));
        response.setStatus(answer.status());
        answer.headers().forEach(response::setHeader);
        answer.body().writeTo(response.getOutputStream());
    }

    private ApiResponse answer(ApiRequest request) throws IOException {
        if (DbtService.get().failure().isPresent()) {
            return ApiResponse.error(503, Messages.Runs_NoLedger());
        }
        return api().handle(request, new CurrentUser(), new JenkinsSite());
    }

    private synchronized Api api() {
        if (api == null) {
            api = new Api(DbtService.engine());
        }
        return api;
    }
}
