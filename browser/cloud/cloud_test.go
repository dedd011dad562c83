package cloud_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/peruse/peruse/browser/cloud"
)

func TestBritainGoesByTheServicesName(t *testing.T) {
	orders := make(chan string, 1)
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		order, _ := io.ReadAll(r.Body)
		orders <- string(order)
		w.WriteHeader(http.StatusPaymentRequired)
	}))
	defer service.Close()
	_, err := cloud.Start(t.Context(), cloud.Options{Key: "key", BaseURL: service.URL, Country: "gb"})
	if order := <-orders; err == nil || !strings.Contains(order, `"proxyCountryCode":"uk"`) {
		t.Errorf("ordered %s, and got %v", order, err)
	}
}
