package auth

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"go.uber.org/zap"

	"pin.example/libs/platform/backoff"
	"pin.example/libs/platform/problem"
)

// Settings name the provider and the claims that it uses.
type Settings struct {
	Issuer string `env:"OIDC_ISSUER,notEmpty"`
	// Audience may list several, separated by commas.
	Audience string `env:"OIDC_AUDIENCE" envDefault:"pin"`
	// KeysURL replaces discovery where the issuer's public address cannot be reached from inside.
	KeysURL      string `env:"OIDC_JWKS_URL"`
	RoleClaim    string `env:"OIDC_ROLE_CLAIM" envDefault:"role"`
	CompanyClaim string `env:"OIDC_COMPANY_CLAIM" envDefault:"company_id"`
	// MachineScope marks a machine client, as a scope or as a role.
	MachineScope string `env:"OIDC_MACHINE_SCOPE" envDefault:"pin:machine"`
	// MachineClients are the ids of the only clients that can be machines, separated by commas. Empty is any.
	MachineClients string `env:"OIDC_MACHINE_CLIENTS"`
	RefuseIDTokens bool   `env:"OIDC_REFUSE_ID_TOKENS" envDefault:"false"`

	SubjectClaim       string `env:"OIDC_SUBJECT_CLAIM" envDefault:"sub"`
	NameClaim          string `env:"OIDC_NAME_CLAIM" envDefault:"name"`
	EmailClaim         string `env:"OIDC_EMAIL_CLAIM" envDefault:"email"`
	EmailVerifiedClaim string `env:"OIDC_EMAIL_VERIFIED_CLAIM" envDefault:"email_verified"`
}

var errProviderDown = problem.New(http.StatusServiceUnavailable, "SIGN_IN_UNAVAILABLE", "the sign-in provider cannot be reached")

func invalidToken(why string) error {
	return problem.New(http.StatusUnauthorized, "TOKEN_INVALID", "the access token is refused: %s", why)
}

func incompleteToken(format string, args ...any) error {
	return problem.Forbidden("TOKEN_INCOMPLETE", format, args...)
}

// Verifier checks tokens against the provider's keys.
type Verifier struct {
	settings Settings
	keys     *keyring
	tokens   *oidc.IDTokenVerifier
}

// NewVerifier makes no request.
func NewVerifier(settings Settings, log *zap.Logger) *Verifier {
	keys := newKeyring(settings, log)
	config := &oidc.Config{SkipClientIDCheck: true} // Settings.addressed checks the audience.
	for _, algorithm := range algorithms {
		config.SupportedSigningAlgs = append(config.SupportedSigningAlgs, string(algorithm))
	}
	return &Verifier{settings: settings, keys: keys, tokens: oidc.NewVerifier(settings.Issuer, keys, config)}
}

// Prefetch tries until it has the provider's keys, or ctx ends. Without it the first token fetches them,
// and is refused if the provider is down or slow just then.
func (v *Verifier) Prefetch(ctx context.Context) {
	for failures := 1; ; failures++ {
		fetched, _ := v.keys.refresh()
		select {
		case <-ctx.Done():
			return
		case <-fetched:
		}
		if !v.keys.latest.Load().failed || !backoff.Outage.Wait(ctx, failures) {
			return
		}
	}
}

// Verify checks the signature, issuer, audience and expiry of a JWT. Its errors are problems.
func (v *Verifier) Verify(ctx context.Context, token string) (Caller, error) {
	t, err := v.Read(ctx, token)
	return t.Caller, err
}

// Read is Verify with all that the token says.
func (v *Verifier) Read(ctx context.Context, token string) (Token, error) {
	now := time.Now()
	keys := v.keys.current(now)
	if t, ok := keys.recent.find(token, now); ok {
		return t, nil
	}
	verified, err := v.tokens.Verify(ctx, token)
	if err != nil {
		return Token{}, v.refusal(err)
	}
	var c claims
	if err := verified.Claims(&c); err != nil {
		return Token{}, invalidToken("its claims are not a JSON object")
	}
	if !v.settings.addressed(c) {
		return Token{}, invalidToken("its audience is not " + v.settings.Audience)
	}
	t, err := v.settings.token(c)
	if err != nil {
		return Token{}, err
	}
	t.IssuedAt = verified.IssuedAt
	keys.recent.keep(token, t, verified.Expiry)
	return t, nil
}

func (v *Verifier) refusal(err error) error {
	if _, expired := errors.AsType[*oidc.TokenExpiredError](err); expired {
		return invalidToken("it has expired")
	}
	// go-oidc flattens its other errors to text.
	switch text := err.Error(); {
	case strings.HasSuffix(text, errNoKeys.Error()) && strings.HasPrefix(text, "failed to verify signature"):
		return errProviderDown
	case strings.HasPrefix(text, "oidc: id token issued by a different provider"):
		return invalidToken("its issuer is not " + v.settings.Issuer)
	}
	return invalidToken("it is not a current JWT signed by the provider")
}
