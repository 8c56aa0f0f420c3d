curl -s "http://127.0.0.1:7523/api/me" -H "Authorization: Bearer $TERMPLACE_TOKEN"
curl -s "http://127.0.0.1:7523/api/pixels/0/0" -X PUT -d '{"color": "#E50000"}' \
  -H "Authorization: Bearer $TERMPLACE_TOKEN"
curl -s "http://127.0.0.1:7523/api/pixels?area=0,0,4x4"
